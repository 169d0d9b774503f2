"""Filling a database from another: a restore, or a move between SQLite and PostgreSQL."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, delete, select

from tirada.language import Refusal
from tirada.store import backups, revisions, schema, tray, upgrades
from tirada.store.engines import describe, opened, reading, sqlite_url, writing
from tirada.store.folders import create_folder


def restore(source_url: URL, target_url: URL, folder: Path, *, replace: bool) -> Path | None:
    """Make the target hold what the source does. Returns the backup of whatever it replaced."""
    revisions.require_data(source_url)
    upgrades.upgrade(target_url, folder)
    with opened(target_url) as engine, reading(engine) as target:
        in_use = any(
            target.execute(select(table).limit(1)).first()
            for table in (schema.accounts, schema.tables)
        )
    if in_use and not replace:
        raise Refusal("backup.target_in_use", database=describe(target_url))
    replaced = backups.back_up_into(target_url, folder, "restore") if in_use else None
    create_folder(folder)
    with TemporaryDirectory(dir=folder) as scratch:
        # The source may be from an older release, and it is never changed.
        current = Path(scratch, "current.db")
        backups.back_up(source_url, current)
        upgrades.upgrade(sqlite_url(current), Path(scratch))
        with (
            opened(sqlite_url(current)) as source_engine,
            reading(source_engine) as source,
            opened(target_url) as target_engine,
            writing(target_engine) as target,
        ):
            for table in (*schema.metadata.sorted_tables, schema.search_words):
                target.execute(delete(table))
            backups.copy_rows(source, target)
            tray.empty(target)  # on PostgreSQL nothing else would
    return replaced
