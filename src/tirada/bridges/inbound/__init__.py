"""From the chats to the table."""
