"""Connecting to either database, and the little SQL that differs between them."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, Text, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.sql.expression import TableClause

from tirada.language import Refusal

T = TypeVar("T")

CONNECTIONS = 6
# So that a database that has vanished without a word fails its senders, rather than hanging them.
_POSTGRES_PATIENCE: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 2,
    "tcp_user_timeout": 20_000,
}
_ROWS_A_STATEMENT = 250

logger = logging.getLogger("tirada.store")


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path.absolute()))


def database_url(text: str | None, folder: Path) -> URL:
    """The database that an operator named, or SQLite in the data folder."""
    if text is None:
        return sqlite_url(folder / "tirada.db")
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise Refusal("storage.bad_url") from None
    if url.drivername == "sqlite" and url.database and url.database != ":memory:":
        return sqlite_url(Path(url.database))
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise Refusal("storage.bad_url")
    if find_spec("psycopg") is None:
        raise Refusal("storage.needs_postgres_extra")
    return url.set(drivername="postgresql")


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database) if url.drivername == "sqlite" and url.database else None


def describe(url: URL) -> str:
    """The database's name, without any password."""
    return str(sqlite_file(url) or url.set(query={}).render_as_string(hide_password=True))


def open_engine(url: URL) -> Engine:
    # Parameters are users' text and secrets, which must stay out of errors and logs.
    options = {"pool_size": CONNECTIONS, "max_overflow": 0, "hide_parameters": True}
    if sqlite_file(url) is None:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            connect_args={"client_encoding": "utf8", **_POSTGRES_PATIENCE},
            **options,
        )
    if sqlite3.sqlite_version_info < (3, 35):  # RETURNING
        raise Refusal("storage.old_sqlite", found=sqlite3.sqlite_version)
    # A statement keeps a copy of its last values, which may be hundreds of entries.
    engine = create_engine(url, connect_args={"timeout": 30, "cached_statements": 24}, **options)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `writing` and `reading` begin their own transactions
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")  # what is deleted is overwritten with zeros
    connection.execute("PRAGMA cache_size = -1000")  # kB for each connection; the system caches too
    # Only the server's writer checkpoints. Before SQLite 3.51.3, a checkpoint that races another
    # connection's commit can corrupt the file. The last connection to close still makes one, alone.
    connection.execute("PRAGMA wal_autocheckpoint = 0")


def write_ahead(engine: Engine) -> None:
    """The file remembers it. Not for a backup: a read-only folder has no room for a WAL."""
    with engine.connect() as connection:
        if is_sqlite(connection):
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    with engine.begin() as connection:
        if is_sqlite(connection):
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection


class SoleWriter:
    """SQLite's one writer keeps its connection, and with it its pages and prepared statements."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None

    def write(self, work: Callable[[Connection], T]) -> T:
        connection = self._connection or self._connect()
        execute(connection, "BEGIN IMMEDIATE")
        try:
            result = work(connection)
            execute(connection, "COMMIT")
        except BaseException:
            self.close()  # which rolls it back
            raise
        connection.commit()  # for SQLAlchemy's own books
        return result

    def outside_transaction(self, work: Callable[[Connection], T]) -> T:
        """Each statement commits itself."""
        connection = self._connection or self._connect()
        try:
            return work(connection)
        finally:
            connection.commit()  # for SQLAlchemy's own books

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self) -> Connection:
        self._connection = self._engine.connect()
        self._connection.detach()  # or the pool would hand its large cache on to a reader
        # Each busy table keeps returning to its own last page of every index.
        execute(self._connection, "PRAGMA cache_size = -8000")
        execute(self._connection, "PRAGMA wal_autocheckpoint = 4000")  # pages: 16 MB
        return self._connection


def execute(connection: Connection, sql: str, parameters: Sequence[Any] = ()) -> int:
    """Counts the rows changed."""
    return connection.exec_driver_sql(sql, tuple(parameters)).rowcount


@contextmanager
def reading(engine: Engine) -> Iterator[Connection]:
    """A transaction that sees the database as it was at one moment."""
    with engine.connect() as connection:
        if is_sqlite(connection):
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection
        connection.commit()  # a rollback would make psycopg forget its prepared statements


@contextmanager
def session(engine: Engine) -> Iterator[Connection]:
    """A PostgreSQL connection outside any transaction. Its locks and its LISTEN end with it."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        try:
            yield connection
        finally:
            connection.invalidate()


@contextmanager
def opened(url: URL) -> Iterator[Engine]:
    """An engine for one job of the command line, whose failures name the database."""
    engine = open_engine(url)
    try:
        yield engine
    except DBAPIError as error:
        raise Refusal("storage.unusable", database=describe(url), cause=cause_of(error)) from error
    finally:
        engine.dispose()


def cause_of(error: Exception) -> str:
    # PostgreSQL's later lines may quote a row.
    return str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)


def insert_rows(
    connection: Connection, table: TableClause, rows: Sequence[Sequence[Any]], on_conflict: str = ""
) -> int:
    """Insert whole rows, many to a statement, and count those that went in.

    A text may be given as UTF-8, which SQLite then takes as it is.

    `executemany` would give up the interpreter's lock for every row, and under load each
    wait to get it back costs more than the row.
    """
    inserted, ending = 0, on_conflict and f" ON CONFLICT {on_conflict}"
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        values = tuple(chain.from_iterable(some))
        if not is_sqlite(connection):
            values = tuple([it.decode() if type(it) is bytes else it for it in values])
        sql = _insert_sql(table, len(values), is_sqlite(connection))
        inserted += execute(connection, sql + ending, values)
    return inserted


@lru_cache(maxsize=64)
def _insert_sql(table: TableClause, values: int, for_sqlite: bool) -> str:
    number, text = ("?", "CAST(? AS TEXT)") if for_sqlite else ("%s", "%s")
    row = ", ".join(text if isinstance(it.type, Text) else number for it in table.columns)
    rows = ", ".join([f"({row})"] * (values // len(table.columns)))
    return f"INSERT INTO {table.name} ({', '.join(table.columns.keys())}) VALUES {rows}"
