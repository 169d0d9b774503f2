"""From the table to the chats."""
