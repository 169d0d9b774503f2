"""Exact odds of plain dice, counted with integers."""
