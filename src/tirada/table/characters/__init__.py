"""Members and their characters, whatever the game."""
