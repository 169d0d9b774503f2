"""What its sheets hold, and the arithmetic of its rolls and wounds."""
