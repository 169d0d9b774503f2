"""The table: members, scenes, the floor, turns, undo and who sees what. Knows no game."""
