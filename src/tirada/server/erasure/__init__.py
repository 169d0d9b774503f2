"""Deleting accounts, and ridding the tables and the files of what was removed."""
