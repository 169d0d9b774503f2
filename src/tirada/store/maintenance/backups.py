"""A backup is a SQLite file, whichever database it was taken from."""

from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, MetaData, Table, insert, select

from tirada.language import Refusal
from tirada.store.db import revisions, schema
from tirada.store.db.engines import is_sqlite, opened, reading, sqlite_url, writing
from tirada.store.db.folders import create_folder, create_private

# The search index is not copied: the first search builds it again.
_NOT_COPIED = ("alembic_version", "search_")


def back_up(url: URL, file: Path) -> None:
    """Copy the database as it is at one moment, while servers go on using it."""
    if file.exists():
        raise Refusal("backup.exists", file=str(file))
    revisions.require_data(url)
    try:
        with TemporaryDirectory(dir=file.parent) as scratch:
            unfinished = Path(scratch, "backup.db")
            create_private(unfinished)
            with (
                opened(url) as source_engine,
                reading(source_engine) as source,
                opened(sqlite_url(unfinished)) as target_engine,
                writing(target_engine) as target,
            ):
                revisions.migrate(target, str(revisions.found_in(source, url)))
                copy_rows(source, target)
            unfinished.replace(file)
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(file), cause=str(error.strerror)) from error


def back_up_into(url: URL, folder: Path, occasion: str) -> Path:
    file = new_file_in(folder, f"before-{occasion}")
    back_up(url, file)
    return file


def new_file_in(folder: Path, name: str) -> Path:
    """A dated path among the data folder's backups."""
    create_folder(folder / "backups")
    return folder / "backups" / f"{name}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def copy_rows(source: Connection, target: Connection) -> None:
    for table in _tables_of(source if is_sqlite(source) else target):
        rows_at_once = 8 if table.name == schema.pictures.name else 1000
        rows = source.execute(select(table).execution_options(yield_per=rows_at_once))
        for some in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in some])


def _tables_of(connection: Connection) -> list[Table]:
    """Read from the database itself, whose schema may be older than today's."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: not name.startswith(_NOT_COPIED))
    return found.sorted_tables
