"""The same table from Discord and Telegram. A bridge is a client, with no way around the gate."""
