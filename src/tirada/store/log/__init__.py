"""Appending to a table's log, reading it back, and erasing from it."""
