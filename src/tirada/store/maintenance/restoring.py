"""Filling a database from another: a restore, or a move between SQLite and PostgreSQL."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, delete, select

from tirada.language import Refusal
from tirada.store.db import revisions, schema, scrubbing
from tirada.store.db.engines import describe, opened, reading, sqlite_file, sqlite_url, writing
from tirada.store.db.folders import create_folder
from tirada.store.maintenance import backups, upgrades


def restore(source_url: URL, target_url: URL, folder: Path, *, replace: bool) -> Path | None:
    """Make the target hold what the source does. Returns the backup of whatever it replaced."""
    revisions.require_data(source_url)
    create_folder(folder)
    with TemporaryDirectory(dir=folder) as scratch:
        # The source may be from an older release, and it is never changed.
        current = Path(scratch, "current.db")
        backups.back_up(source_url, current)
        upgrades.upgrade(sqlite_url(current), Path(scratch))
        replaced = _make_way(target_url, folder, replace)
        with (
            opened(sqlite_url(current)) as source_engine,
            reading(source_engine) as source,
            opened(target_url) as target_engine,
            writing(target_engine) as target,
        ):
            for table in (*schema.metadata.sorted_tables, schema.search_words):
                target.execute(delete(table))
            backups.copy_rows(source, target)
            scrubbing.require(target, search_too=True)
    with opened(target_url) as engine:
        scrubbing.finish(engine)
    return replaced


def _make_way(url: URL, folder: Path, replace: bool) -> Path | None:
    """Give the target today's schema, and keep what it holds."""
    damaged = None
    if (file := sqlite_file(url)) and _is_damaged(file):
        if not replace:
            raise Refusal("backup.target_damaged", database=describe(url))
        damaged = _set_aside(file.resolve(), backups.new_file_in(folder, "damaged"))
    upgrades.upgrade(url, folder)
    with opened(url) as engine, reading(engine) as target:
        in_use = any(
            target.execute(select(table).limit(1)).first()
            for table in (schema.accounts, schema.tables)
        )
    if in_use and not replace:
        raise Refusal("backup.target_in_use", database=describe(url))
    return backups.back_up_into(url, folder, "restore") if in_use else damaged


def _is_damaged(file: Path) -> bool:
    if not file.is_file():
        return False
    try:
        with closing(sqlite3.connect(file)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        # Any other trouble is named when the database is opened.
        return error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _set_aside(file: Path, kept: Path) -> Path:
    """As it is, since it cannot be read through. Its latest commits may be in its WAL."""
    try:
        for suffix in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError):
                shutil.move(f"{file}{suffix}", f"{kept}{suffix}")
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(kept), cause=str(error.strerror)) from error
    return kept
