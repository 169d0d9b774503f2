"""The log and everything else that a server keeps, on SQLite or PostgreSQL.

Each module is a set of plain functions that take a connection. `Database` runs them in a
transaction, off the event loop.
"""

from tirada.store.db.database import Database, StorageFailed

__all__ = ["Database", "StorageFailed"]
