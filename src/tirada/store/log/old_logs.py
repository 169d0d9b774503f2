"""Erasing an imported log from a table, in short steps, each of which can be taken twice.

Its entries stay, empty, since a log has no gaps.
"""

from collections.abc import Collection

from msgspec.structs import replace
from sqlalchemy import Connection, delete, select, text, update

from tirada.store.db import schema, scrubbing, settings
from tirada.store.db.engines import is_sqlite
from tirada.store.db.locks import hold_table
from tirada.store.db.schema import entries, posts
from tirada.store.log import erasure
from tirada.table.model import codec
from tirada.table.model.events import Amendment, Posted

_UNSETTLED = "old log at "
_ENTRIES_AT_ONCE = 20
_WORDS_AT_ONCE = 500


def note_unsettled(connection: Connection, table_id: str, log_id: str) -> None:
    """So that a log that a crash leaves half in, or half out, is found."""
    settings.put(connection, f"{_UNSETTLED}{table_id} {log_id}", table_id)


def note_settled(connection: Connection, table_id: str, log_id: str) -> None:
    settings.remove(connection, f"{_UNSETTLED}{table_id} {log_id}")


def unsettled(connection: Connection) -> list[list[str]]:
    """Each one's table and id."""
    keys = select(schema.settings.c.key).where(schema.settings.c.key.startswith(_UNSETTLED))
    return [key.removeprefix(_UNSETTLED).split(" ", 1) for key in connection.scalars(keys)]


def already_there(connection: Connection, table_id: str, post_ids: Collection[str]) -> set[str]:
    those = posts.c.table_id == table_id, posts.c.id.in_(post_ids)
    return set(connection.scalars(select(posts.c.id).where(*those)))


def entries_of(connection: Connection, table_id: str, log_id: str) -> list[list[int]]:
    """In runs to erase. Those that edit or remove a post come first, so none outlasts its post."""
    seqs = select(entries.c.seq).where(entries.c.table_id == table_id).order_by(entries.c.seq)
    amending = seqs.where(entries.c.earlier.is_not(None), entries.c.earlier.contains(log_id))
    found = [
        *connection.scalars(amending),
        *connection.scalars(seqs.where(entries.c.id.startswith(log_id))),
    ]
    return [found[n : n + _ENTRIES_AT_ONCE] for n in range(0, len(found), _ENTRIES_AT_ONCE)]


def erase_from(connection: Connection, table_id: str, log_id: str, seqs: Collection[int]) -> None:
    hold_table(connection, table_id, alone=True)
    of_table, made = entries.c.table_id == table_id, set()
    for row in connection.execute(select(entries).where(of_table, entries.c.seq.in_(seqs))).all():
        entry = codec.decode_entry(row.data)
        earlier = [codec.decode_post(it) for it in row.earlier.split("\n")] if row.earlier else []
        new = (event.post for event in entry.events if isinstance(event, Posted))
        own = {post.id for post in new if post.scene.startswith(log_id)}
        gone = own | {post.id for post in earlier if post.scene.startswith(log_id)}
        made |= own
        events = tuple(
            it
            for it in entry.events
            if not (isinstance(it, Posted) and it.post.id in gone)
            and not (isinstance(it, Amendment) and it.post in gone)
        )
        kept = b"\n".join(codec.encode(it) for it in earlier if it.id not in gone).decode()
        data = codec.encode(replace(entry, events=events)).decode()
        that = update(entries).where(of_table, entries.c.seq == row.seq)
        connection.execute(that.values(data=data, earlier=kept or None, answer=None))
    connection.execute(delete(posts).where(posts.c.table_id == table_id, posts.c.id.in_(made)))


def erase_some_words(connection: Connection, table_id: str) -> bool:
    """Of the table's whole index, which cannot find a post's row. False when none is left."""
    some = text(
        "DELETE FROM search_words WHERE rowid IN"
        " (SELECT rowid FROM search_words WHERE search_words MATCH :query LIMIT :most)"
    ).bindparams(query=f'table_id:"{table_id}"', most=_WORDS_AT_ONCE)
    if is_sqlite(connection) and connection.execute(some).rowcount:
        return True
    erasure.erase_index(connection, table_id)
    scrubbing.require(connection, search_too=True)
    return False
