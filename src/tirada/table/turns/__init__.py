"""Who may act, and who is awaited: the floor, the turn order, fights and deadlines."""
