"""Accounts, their credentials and their seats."""
