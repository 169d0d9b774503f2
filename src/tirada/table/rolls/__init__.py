"""Reading a roll, making it, and its odds."""
