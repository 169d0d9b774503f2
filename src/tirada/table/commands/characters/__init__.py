"""Characters, and all that changes their sheets."""
