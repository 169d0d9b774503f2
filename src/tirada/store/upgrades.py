"""Bringing a database to today's schema."""

import logging
from pathlib import Path

from sqlalchemy import URL, Connection, func, select

from tirada.store import backups, revisions
from tirada.store.engines import is_sqlite, opened, sqlite_file, write_ahead, writing
from tirada.store.folders import create_private

_MIGRATION_LOCK = int.from_bytes(b"tirada")

logger = logging.getLogger("tirada.store")


def upgrade(url: URL, folder: Path) -> None:
    """Create the schema, or migrate it after a backup into the data folder."""
    if file := sqlite_file(url):
        create_private(file)
    with opened(url) as engine:
        with writing(engine) as connection:
            _migrate(connection, url, folder)
        write_ahead(engine)


def _migrate(connection: Connection, url: URL, folder: Path) -> None:
    if not is_sqlite(connection):
        # Servers that start together take turns.
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    revision = revisions.found_in(connection, url)
    if revision == max(revisions.known()):
        return
    if revision is not None:
        backup = backups.back_up_into(url, folder, "upgrade")
        logger.info("Backed up to %s before migrating", backup)
    revisions.migrate(connection, "head")
