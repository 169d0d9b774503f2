"""What changed for a reader since their cursor.

A cursor is the id of the last entry that changed something that the reader sees, so it
stands still while others whisper.
"""

from collections.abc import Iterable

import msgspec
from sqlalchemy import Connection

from tirada.store.log import table_log
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model.events import PostChange
from tirada.table.model.posts import Post
from tirada.table.model.records import Member
from tirada.table.model.state import State
from tirada.table.secrecy.gate import post_for

START = ""
MOST_CHANGES = 200


class Seen(msgspec.Struct, frozen=True):
    """A change to a post, as one reader sees it."""

    post: Post
    fresh: bool  # it goes to the end of its scene, rather than changing in place


class Changes(msgspec.Struct, frozen=True):
    seen: tuple[Seen, ...]
    cursor: str
    more: bool


def seen_by(state: State, reader: Member, changes: Iterable[PostChange]) -> tuple[Seen, ...]:
    """The changes that make a difference to this reader."""
    seen = []
    for change in changes:
        if change.post.imported and not change.before:
            continue
        post = post_for(state, reader, change.post)
        if post and not (change.before and post == post_for(state, reader, change.before)):
            seen.append(Seen(post, change.fresh))
    return tuple(seen)


def cursor_now(connection: Connection, scope: ReadScope) -> str:
    seq = scope.seq
    while some := table_log.news_back_from(connection, scope.table_id, seq):
        for logged in some:
            if seen_by(scope.state, scope.reader, logged.changes):
                return logged.entry.id
        seq = some[-1].seq - 1
    return START


def changes_since(connection: Connection, scope: ReadScope, cursor: str) -> Changes | None:
    """Each changed post once, as it stands now. None when this log has no such cursor."""
    seq = 0 if cursor == START else table_log.seq_of(connection, scope.table_id, cursor)
    if seq is None:
        return None
    fresh: dict[str, bool] = {}
    more = False
    while not more and (some := table_log.news_after(connection, scope.table_id, seq, scope.seq)):
        for logged in some:
            seen = seen_by(scope.state, scope.reader, logged.changes)
            if more := bool(seen) and len(fresh) >= MOST_CHANGES:
                break
            for change in seen:
                cursor = logged.entry.id
                if change.fresh:
                    fresh.pop(change.post.id, None)
                fresh.setdefault(change.post.id, change.fresh)
        seq = some[-1].seq
    # Never the versions in the log: they may have been edited or removed since.
    now = table_log.load_posts(connection, scope.table_id, fresh)
    seen = tuple(Seen(post, new) for id, new in fresh.items() if (post := scope.show(now[id])))
    return Changes(seen, cursor, more)
