"""Reading and checking a game's file."""
