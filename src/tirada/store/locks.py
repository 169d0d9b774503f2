"""Keeping apart what must not overlap: two servers on a SQLite file, or writes to one table."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import URL, Connection, select, text

from tirada.language import Refusal
from tirada.store.engines import describe, opened, reading, sqlite_file
from tirada.store.folders import create_folder
from tirada.store.schema import tables
from tirada.store.signals import LISTENER_NAME


@contextmanager
def serving(url: URL) -> Iterator[None]:
    """Held while a server runs. PostgreSQL takes any number of them."""
    file = sqlite_file(url)
    if file is None:
        yield
        return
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


@contextmanager
def unserved(url: URL) -> Iterator[None]:
    """Refuse a database that a server is using, since it holds tables in memory."""
    if sqlite_file(url) is None:
        listeners = text(
            "SELECT 1 FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name = :name"
        )
        with opened(url) as engine, reading(engine) as connection:
            if connection.execute(listeners, {"name": LISTENER_NAME}).first():
                raise Refusal("storage.being_served", database=describe(url))
    with serving(url):
        yield


def hold_table(connection: Connection, table_id: str, *, alone: bool = False) -> bool:
    """Until the transaction ends. False if there is no such table.

    A change of members holds it alone, so that renewing its links or deleting it misses no row that
    is being added. SQLite has one writer, and needs no lock.
    """
    that = select(tables.c.id).where(tables.c.id == table_id)
    return connection.scalar(that.with_for_update(read=not alone, key_share=not alone)) is not None
