"""Getting what was erased out of SQLite's files, a short step at a time.

SQLite overwrites a deleted row, and still has copies of it in three places: the search index, the
WAL, and the unused part of a page from which the row was once moved. What is left to do is stored
with the erasure, so a crash only delays it.
"""

from enum import StrEnum

from sqlalchemy import Connection, Engine

from tirada.store.db import settings
from tirada.store.db.engines import is_sqlite

QUICK_TO_REWRITE = 8 * 1024 * 1024  # bytes

_KEY = "scrubbing"
_PAGES_A_MERGE = 200


class Stage(StrEnum):
    START_MERGE = "start_merge"
    MERGE = "merge"
    EMPTY_WAL = "empty_wal"
    REWRITE = "rewrite"
    EMPTY_WAL_AGAIN = "empty_wal_again"


def require(connection: Connection, *, search_too: bool) -> None:
    """In the transaction that erases something."""
    if not is_sqlite(connection):
        return
    if search_too:
        settings.put(connection, _KEY, Stage.START_MERGE)
    elif stage(connection) not in (Stage.START_MERGE, Stage.MERGE):
        settings.put(connection, _KEY, Stage.EMPTY_WAL)


def stage(connection: Connection) -> Stage | None:
    """None when nothing is left to do."""
    stored = settings.get(connection, _KEY)
    return Stage(stored) if stored else None


def step(connection: Connection, *, may_take_long: bool) -> bool:
    """Outside any transaction. False if it has finished, or can do no more for now."""
    match stage(connection):
        case Stage.START_MERGE:
            _merge(connection, -_PAGES_A_MERGE)  # negative: all of the index into one segment
            settings.put(connection, _KEY, Stage.MERGE)
        case Stage.MERGE:
            if not _merge(connection, _PAGES_A_MERGE):
                settings.put(connection, _KEY, Stage.EMPTY_WAL)
        case Stage.EMPTY_WAL if _empty_wal(connection):
            settings.put(connection, _KEY, Stage.REWRITE)
        case Stage.REWRITE if may_take_long or _size(connection) <= QUICK_TO_REWRITE:
            connection.exec_driver_sql("VACUUM")
            settings.put(connection, _KEY, Stage.EMPTY_WAL_AGAIN)
        case Stage.EMPTY_WAL_AGAIN if _empty_wal(connection):
            settings.take(connection, _KEY, Stage.EMPTY_WAL_AGAIN)
        case _:
            return False
    return True


def finish(engine: Engine) -> None:
    """While no server runs, and so none is held up."""
    with engine.connect() as connection:
        while is_sqlite(connection) and step(connection, may_take_long=True):
            pass


def _merge(connection: Connection, pages: int) -> bool:
    """Whether there was anything to merge. FTS5 keeps a deleted row's words until then."""
    before = _number(connection, "SELECT total_changes()")
    command = "INSERT INTO search_words (search_words, rank) VALUES ('merge', ?)"
    connection.exec_driver_sql(command, (pages,))
    return _number(connection, "SELECT total_changes()") - before > 1


def _empty_wal(connection: Connection) -> bool:
    """False while someone still reads it, such as a backup. Commits do not wait for them."""
    usual = _number(connection, "PRAGMA busy_timeout")
    _number(connection, "PRAGMA busy_timeout = 50")
    try:
        return not _number(connection, "PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _number(connection, f"PRAGMA busy_timeout = {usual}")


def _size(connection: Connection) -> int:
    return _number(connection, "PRAGMA page_count") * _number(connection, "PRAGMA page_size")


def _number(connection: Connection, query: str) -> int:
    return int(connection.exec_driver_sql(query).scalar_one())
