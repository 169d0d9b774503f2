"""An entry that is ready for the log: what it changes, and the rows that will record it."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import msgspec
from sqlalchemy import Connection

from tirada.store.db.positions import position_of
from tirada.store.people.outbox import Waiting
from tirada.table.model import codec
from tirada.table.model.events import Entry, PostChange, changed_posts
from tirada.table.model.posts import Post
from tirada.table.model.state import State, evolve
from tirada.table.secrecy.gate import picture_ids

EntryRow: TypeAlias = tuple[str, int, str, str | None, bytes, bytes | None, str | None]
PostRow: TypeAlias = tuple[str, str, str, int, bytes]
"""With a position of 0, the post stays where it is."""
Also: TypeAlias = Callable[[Connection, int], None]
"""Work that shares an entry's transaction, and is given its seq."""


class VersionedState(msgspec.Struct, frozen=True):
    """The state after the entry with this seq."""

    seq: int
    state: State


class Logged(msgspec.Struct, frozen=True):
    """An entry at its place in the log, with what it did to the posts."""

    seq: int
    entry: Entry
    changes: Sequence[PostChange]


class Append(msgspec.Struct, frozen=True):
    """An entry that was decided on `before`. It goes in only if its `seq` is still free."""

    table_id: str
    logged: Logged
    before: State
    after: State
    # Made beforehand, since whatever Python the writer's thread runs stops the event loop.
    entry_row: EntryRow
    post_rows: list[PostRow]
    picture_rows: list[tuple[str, str, str]]
    also: Also | None
    notices: Sequence[Waiting] = ()

    @property
    def current(self) -> VersionedState:
        return VersionedState(self.logged.seq, self.after)


Run: TypeAlias = Sequence[Append]
"""Entries of one table, each decided on the one before. They are stored all or none."""


def prepare(
    table_id: str,
    basis: VersionedState,
    entry: Entry,
    amended: Mapping[str, Post],
    command_id: str | None = None,
    answer: str | None = None,
    also: Also | None = None,
) -> Append:
    """`amended` holds the earlier posts that the entry changes, and `answer` its sender's reply."""
    seq, changes = basis.seq + 1, changed_posts(entry, amended)
    earlier, post_rows, picture_rows = [], [], []
    for index, change in enumerate(changes):
        post = change.post
        position = position_of(seq, index) if change.fresh else 0
        post_rows.append((post.id, table_id, post.scene, position, codec.encode(post)))
        for picture in picture_ids(post):
            picture_rows.append((table_id, picture, post.id))
        if change.before:
            earlier.append(codec.encode(change.before))
    command = command_id and command_key(str(entry.member), command_id)
    data, before, after = codec.encode(entry), basis.state, evolve(basis.state, entry)
    return Append(
        table_id,
        Logged(seq, entry, changes),
        before,
        after,
        (table_id, seq, entry.id, command, data, b"\n".join(earlier) or None, answer),
        post_rows,
        picture_rows,
        also,
    )


def command_key(member_id: str, command_id: str) -> str:
    return f"{member_id} {command_id}"
