"""What is taken out as a file: whole tables, chronicles and one's own data."""
