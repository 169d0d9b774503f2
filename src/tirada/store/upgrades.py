"""Bringing a database to today's schema, and copying one whole: backup, restore and move.

A backup is a SQLite file, whichever database it was taken from.
"""

import logging
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, MetaData, Table, delete, func, insert, inspect, select, text

from tirada.language import Refusal
from tirada.store import schema
from tirada.store.engines import (
    describe,
    is_sqlite,
    opened,
    reading,
    sqlite_file,
    sqlite_url,
    writing,
)

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = int.from_bytes(b"tirada")
# The search index is not copied: the first search builds it again.
_NOT_COPIED = ("alembic_version", "search_")

logger = logging.getLogger("tirada.store")


def upgrade(url: URL, folder: Path) -> None:
    """Create the schema, or migrate it after a backup into the data folder."""
    if file := sqlite_file(url):
        _create_private(file)
    with opened(url) as engine, writing(engine) as connection:
        if not is_sqlite(connection):
            # Servers that start together take turns.
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        revision = _revision_of(connection, url)
        if revision == max(_known_revisions()):
            return
        if revision is not None:
            logger.info("Backed up to %s before migrating", back_up_into(url, folder, "upgrade"))
        _migrate(connection, "head")


def back_up(url: URL, file: Path) -> None:
    """Copy the database as it is at one moment, while servers go on using it."""
    if file.exists():
        raise Refusal("backup.exists", file=str(file))
    require_data(url)
    try:
        with TemporaryDirectory(dir=file.parent) as scratch:
            unfinished = Path(scratch, "backup.db")
            _create_private(unfinished)
            with (
                opened(url) as source_engine,
                reading(source_engine) as source,
                opened(sqlite_url(unfinished)) as target_engine,
                writing(target_engine) as target,
            ):
                _migrate(target, str(_revision_of(source, url)))
                _copy_rows(source, target)
            unfinished.replace(file)
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(file), cause=str(error.strerror)) from error


def back_up_into(url: URL, folder: Path, occasion: str) -> Path:
    file = folder / "backups" / f"before-{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
    create_folder(file.parent)
    back_up(url, file)
    return file


def copy(source_url: URL, target_url: URL, folder: Path, *, replace: bool) -> Path | None:
    """Make the target hold what the source does. Returns the backup of whatever it replaced."""
    require_data(source_url)
    upgrade(target_url, folder)
    with opened(target_url) as engine, reading(engine) as target:
        in_use = any(
            target.execute(select(table).limit(1)).first()
            for table in (schema.accounts, schema.tables)
        )
    if in_use and not replace:
        raise Refusal("backup.target_in_use", database=describe(target_url))
    replaced = back_up_into(target_url, folder, "restore") if in_use else None
    create_folder(folder)
    with TemporaryDirectory(dir=folder) as scratch:
        # The source may be from an older release, and it is never changed.
        current = Path(scratch, "current.db")
        back_up(source_url, current)
        upgrade(sqlite_url(current), Path(scratch))
        with (
            opened(sqlite_url(current)) as source_engine,
            reading(source_engine) as source,
            opened(target_url) as target_engine,
            writing(target_engine) as target,
        ):
            for table in (*schema.metadata.sorted_tables, schema.search_words):
                target.execute(delete(table))
            _copy_rows(source, target)
    return replaced


def require_data(url: URL) -> None:
    """Refuse a database that Tirada has never used, without creating it."""
    file = sqlite_file(url)
    if file is None or file.is_file():
        with opened(url) as engine, reading(engine) as connection:
            if _revision_of(connection, url) is not None:
                return
    raise Refusal("storage.no_data", database=describe(url))


def create_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(folder), cause=str(error.strerror)) from error


def _create_private(file: Path) -> None:
    create_folder(file.parent)
    try:
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(file), cause=str(error.strerror)) from error


def _known_revisions() -> set[str]:
    """A migration's file is named after its revision, and they sort in order."""
    return {file.stem.partition("_")[0] for file in MIGRATIONS.glob("versions/*.py")}


def _revision_of(connection: Connection, url: URL) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in _known_revisions():
        raise Refusal("storage.newer", database=describe(url), revision=revision)
    return revision


def _migrate(connection: Connection, revision: str) -> None:
    # Here, because it takes 9 MB that a server with nothing to migrate can do without.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def _copy_rows(source: Connection, target: Connection) -> None:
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
