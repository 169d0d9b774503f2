"""One browser's live connection to a table."""
