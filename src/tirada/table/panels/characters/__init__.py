"""Sheets, with their powers, their growth and the library that feeds them."""
