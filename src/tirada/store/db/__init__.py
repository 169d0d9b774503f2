"""The database itself: its connections, schema, locks and migrations."""
