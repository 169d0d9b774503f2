"""What a game gives the table: its rolls, its sheets and its combat."""
