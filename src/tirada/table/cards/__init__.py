"""What rolls, tasks and fights store, and the cards that show it."""
