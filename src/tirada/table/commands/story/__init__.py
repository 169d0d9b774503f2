"""What is told at the table, and where."""
