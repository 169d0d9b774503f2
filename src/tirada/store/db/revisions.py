"""Which revision of the schema a database has, and migrating it."""

from pathlib import Path

from sqlalchemy import URL, Connection, inspect, text

from tirada.language import Refusal
from tirada.store.db.engines import describe, opened, reading, sqlite_file

MIGRATIONS = Path(__file__).with_name("migrations")


def known() -> set[str]:
    """A migration's file is named after its revision, and they sort in order."""
    return {file.stem.partition("_")[0] for file in MIGRATIONS.glob("versions/*.py")}


def found_in(connection: Connection, url: URL) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in known():
        raise Refusal("storage.newer", database=describe(url), revision=revision)
    return revision


def migrate(connection: Connection, revision: str) -> None:
    # Here, because it takes 9 MB that a server with nothing to migrate can do without.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def require_data(url: URL) -> None:
    """Refuse a database that Tirada has never used, without creating it."""
    file = sqlite_file(url)
    if file is None or file.is_file():
        with opened(url) as engine, reading(engine) as connection:
            if found_in(connection, url) is not None:
                return
    raise Refusal("storage.no_data", database=describe(url))
