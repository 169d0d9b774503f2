"""Creating tables, getting a seat at them, and their pictures."""
