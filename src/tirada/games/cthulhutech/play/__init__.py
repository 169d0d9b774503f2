"""Its commands, and its rolls and exchanges at the table."""
