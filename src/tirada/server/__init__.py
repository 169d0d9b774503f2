"""HTTP, sockets and accounts, around the table's engine and the store."""
