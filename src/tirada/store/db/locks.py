"""Keeping apart what must not overlap: servers and restores, or writes to one table."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, event, select, text

from tirada.language import Refusal
from tirada.store.db.engines import describe, opened, session, sqlite_file
from tirada.store.db.folders import create_folder
from tirada.store.db.schema import tables

# On PostgreSQL, every connection of every server shares this lock, and a restore needs it alone.
_SERVED = int.from_bytes(b"served")
_SHARE = f"SELECT pg_try_advisory_lock_shared({_SERVED})"
_TAKE = f"SELECT pg_try_advisory_lock({_SERVED})"


def serving(url: URL) -> AbstractContextManager[None]:
    """Held while a server runs. PostgreSQL takes any number of them."""
    if file := sqlite_file(url):
        return _lock_on_sqlite(url, file)
    return _lock_on_postgres(url, _SHARE, otherwise="storage.being_restored")


def unserved(url: URL) -> AbstractContextManager[None]:
    """Refuse a database that a server is using, since it holds tables in memory. Let none in."""
    if file := sqlite_file(url):
        return _lock_on_sqlite(url, file)
    return _lock_on_postgres(url, _TAKE, otherwise="storage.being_served")


def mark_as_served(engine: Engine) -> None:
    """For a server on PostgreSQL. `serving` alone would not outlast a restart of the database."""

    def share(connection: Any, _: object) -> None:
        if not connection.execute(_SHARE).fetchone()[0]:
            raise connection.OperationalError("a restore or a move is using it")
        connection.commit()

    event.listen(engine, "connect", share)


@contextmanager
def _lock_on_postgres(url: URL, query: str, otherwise: str) -> Iterator[None]:
    with opened(url) as engine, session(engine) as connection:
        if not connection.scalar(text(query)):
            raise Refusal(otherwise, database=describe(url))
        yield


@contextmanager
def _lock_on_sqlite(url: URL, file: Path) -> Iterator[None]:
    create_folder(file.parent)
    # SQLite's own file lock works on every system, and dies with its process.
    path = f"{file.resolve()}.lock"
    try:
        lock = sqlite3.connect(path, timeout=1, isolation_level=None)
    except sqlite3.Error as error:
        raise Refusal("storage.unwritable", path=path, cause=str(error)) from error
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Refusal("storage.being_served", database=describe(url)) from None
        yield


def hold_table(connection: Connection, table_id: str, *, alone: bool = False) -> bool:
    """Until the transaction ends. False if there is no such table.

    A change of members holds it alone, so that renewing its links or deleting it misses no row that
    is being added. SQLite has one writer, and needs no lock.
    """
    return bool(hold_tables(connection, [table_id], alone=alone))


def hold_tables(connection: Connection, ids: Collection[str], *, alone: bool = False) -> set[str]:
    """Those that exist."""
    those = select(tables.c.id).where(tables.c.id.in_(ids)).order_by(tables.c.id)
    return set(connection.scalars(those.with_for_update(read=not alone, key_share=not alone)))
