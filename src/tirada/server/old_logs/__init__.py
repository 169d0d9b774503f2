"""Bringing another program's chat log into a table, and taking it out."""
