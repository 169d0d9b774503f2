"""The commands that games share. Each game lists the groups that it has, and adds its own."""
