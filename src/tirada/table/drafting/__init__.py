"""What a command works on: a member's view of the table, and the draft of an entry."""
