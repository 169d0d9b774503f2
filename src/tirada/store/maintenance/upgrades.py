"""Bringing a database to today's schema."""

import logging
from pathlib import Path

from sqlalchemy import URL, Connection, func, select

from tirada.store.db import revisions, scrubbing
from tirada.store.db.engines import is_sqlite, opened, sqlite_file, write_ahead, writing
from tirada.store.db.folders import create_private
from tirada.store.db.schema import posts
from tirada.store.log import erasure, table_log
from tirada.store.maintenance import backups
from tirada.table.model import codec
from tirada.table.model.events import Removed, amend

_MIGRATION_LOCK = int.from_bytes(b"tirada")
_BEFORE_ERASURE = "0001"

logger = logging.getLogger("tirada.store")


def upgrade(url: URL, folder: Path) -> None:
    """Create the schema, or migrate it after a backup into the data folder."""
    if file := sqlite_file(url):
        create_private(file)
    with opened(url) as engine:
        with writing(engine) as connection:
            _migrate(connection, url, folder)
        write_ahead(engine)
        scrubbing.finish(engine)  # a busy server may have put some of it off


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
    if revision == _BEFORE_ERASURE:
        _erase_what_was_removed(connection)


def _erase_what_was_removed(connection: Connection) -> None:
    """After the migrations rather than in one, since it runs today's code on today's schema."""
    marked = select(posts.c.table_id, posts.c.data).where(posts.c.data.contains('"removed":true'))
    removed: dict[str, set[str]] = {}
    for table_id, data in connection.execute(marked):
        if (post := codec.decode_post(data)).removed:
            removed.setdefault(table_id, set()).add(post.id)
    for table_id, ids in removed.items():
        if (loaded := table_log.load_state(connection, table_id)) is None:
            continue  # an import that never finished, which is erased whole
        for id in ids:
            erasure.rewrite_posts(connection, table_id, [id], lambda it: amend(it, Removed(it.id)))
            erasure.erase_posts(connection, table_id, {id}, loaded[1])
    scrubbing.require(connection, search_too=True)  # deleted tables are in the free pages
