"""Its sheets in files."""
