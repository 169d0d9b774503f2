"""Where SQLite takes the usual entry first: a table with no index, so a commit writes one page.

Filing the same entry under its keys writes seven. So that is done for hundreds at a time, by the
next commit that does not fit. What lies in the tray is in the log, and every query reads both.
"""

from collections.abc import Sequence
from typing import TypeAlias

from sqlalchemy import Connection

from tirada.store import schema
from tirada.store.appends import Append, Run
from tirada.store.database import Database
from tirada.store.engines import execute, is_sqlite

_Key: TypeAlias = tuple[str, int | str]  # a table, and a seq or a command

MOST_BYTES = 512 * 1024  # each query walks the whole tray
MOST_AT_ONCE = 100  # a larger group shares its pages anyway, and would only be written twice

_FILE_ENTRIES = """INTO entries (table_id, seq, id, command, data, answer)
    SELECT table_id, seq, id, command, data, answer FROM tray"""
_FILE_POSTS = """INTO posts (table_id, id, scene, position, data)
    SELECT table_id, post_id, scene, position, post FROM tray"""
_FILE_PICTURES = """INTO picture_uses (table_id, picture_id, post_id)
    SELECT table_id, picture_id, post_id FROM tray WHERE picture_id IS NOT NULL"""


def empty(connection: Connection) -> None:
    """File what it holds. Whoever writes to `entries` or `posts` does this first."""
    # To be able to undo one statement alone, SQLite would first copy each page that it changes.
    insert = "INSERT OR ROLLBACK" if is_sqlite(connection) else "INSERT"
    if execute(connection, f"{insert} {_FILE_ENTRIES}"):
        execute(connection, f"{insert} {_FILE_POSTS}")
        execute(connection, f"{insert} {_FILE_PICTURES}")
        execute(connection, "DELETE FROM tray")


class Tray:
    """For SQLite's one writer, on its thread.

    No seq or command id goes in twice. A trigger turns away those that are filed, and this class
    knows those in the tray, since nothing else puts any there.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._keys: set[_Key] | None = None  # None: it may hold anything
        self._bytes = 0

    def put(self, runs: Sequence[Run]) -> bool:
        """Commit them all. False if they are for `log.append`, which settles any clash."""
        values: list[str | int | bytes | None] = []
        keys: list[_Key] = []
        size = self._bytes
        for run in runs:
            for it in run:
                if not _fits(it) or len(keys) == 2 * MOST_AT_ONCE:
                    return False
                table_id, seq, id, command, data, _, answer = it.entry_row
                [(post_id, _, scene, position, post)] = it.post_rows
                values += table_id, seq, id, command, data, answer, post_id, scene, position, post
                values.append(it.picture_rows[0][1] if it.picture_rows else None)
                keys += (table_id, seq), (table_id, command or id)
                size += len(data) + len(post)
        known, new = self._keys, set(keys)
        if known is None or size > MOST_BYTES or len(new) < len(keys) or new & known:
            return False
        known |= new  # first, since a commit that fails may still have gone through
        self._bytes = size
        return self._database.insert_here(schema.tray, values)

    def emptied(self) -> None:
        """To be called once `empty` has been committed."""
        self._keys, self._bytes = set(), 0


def _fits(it: Append) -> bool:
    """Whether all that it writes is its entry and one new post, with a picture at most."""
    changes = it.logged.changes
    return (
        len(changes) == 1
        and changes[0].before is None
        and len(it.picture_rows) < 2
        and not it.writes_state
    )
