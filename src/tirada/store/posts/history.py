"""Pages of a scene, and how far each member has read.

Pages are filled and posts are counted after the gate, so no size or count moves because of a
post that the reader may not see.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from heapq import merge
from itertools import islice, takewhile
from typing import TypeAlias

from sqlalchemy import Connection, bindparam, select

from tirada.store.db import locks
from tirada.store.db.engines import insert_rows
from tirada.store.db.schema import posts, read_marks, seats
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model import codec
from tirada.table.model.posts import Post
from tirada.table.model.records import Scene
from tirada.table.secrecy.audiences import scenes_for

PAGE_SIZE = 50
MANY_UNREAD = 100
"""Counting stops here."""

MOST_RECAPPED = 1_000
_LEAD_IN = 5  # posts shown above the one that a page opens at

Marks: TypeAlias = dict[tuple[str, str, str], int]
"""Positions, by table, member and scene."""


@dataclass(frozen=True, slots=True)
class Page:
    posts: tuple[Post, ...]
    earlier: bool
    later: bool
    first_unread: str | None = None


@dataclass(frozen=True, slots=True)
class Placed:
    """A post as its reader sees it. Its position never leaves the server."""

    position: int
    post: Post


def find(connection: Connection, scope: ReadScope, post_id: str) -> Placed | None:
    row = connection.execute(
        select(posts.c.position, posts.c.data).where(
            posts.c.table_id == scope.table_id, posts.c.id == post_id
        )
    ).first()
    if row is None:
        return None
    post = scope.show(codec.decode_post(row.data))
    return None if post is None else Placed(row.position, post)


_BETWEEN = (
    select(posts.c.position, posts.c.data)
    .where(
        posts.c.table_id == bindparam("table_id"),
        posts.c.scene == bindparam("scene"),
        posts.c.position > bindparam("low"),
        posts.c.position < bindparam("high"),
    )
    .limit(PAGE_SIZE + 10)
)
_PLACES = select(posts.c.position, posts.c.data).where(
    posts.c.table_id == bindparam("table_id"), posts.c.id.in_(bindparam("ids", expanding=True))
)
_FORWARDS = _BETWEEN.order_by(posts.c.position)
_BACKWARDS = _BETWEEN.order_by(posts.c.position.desc())


def walk(
    connection: Connection, scope: ReadScope, scene: str, start: int, *, forwards: bool
) -> Iterator[Placed]:
    """What the reader sees of a scene, from just beyond that position."""
    while True:
        low, high = (start, scope.horizon + 1) if forwards else (0, min(start, scope.horizon + 1))
        bounds = {"table_id": scope.table_id, "scene": scene, "low": low, "high": high}
        rows = connection.execute(_FORWARDS if forwards else _BACKWARDS, bounds).all()
        if not rows:
            return
        for start, data in rows:
            if (post := scope.show(codec.decode_post(data))) is not None:
                yield Placed(start, post)


def stretch(connection: Connection, scope: ReadScope, scene: str, start: int) -> list[Placed]:
    """The next posts of a scene, for reading it whole."""
    return list(islice(walk(connection, scope, scene, start, forwards=True), PAGE_SIZE))


def by_author(
    connection: Connection, table_id: str, member_id: str, scene: str, after: int
) -> list[Placed]:
    """That member's next posts in a scene. They have not been through the gate."""
    found = select(posts.c.position, posts.c.data).where(
        posts.c.table_id == table_id,
        posts.c.scene == scene,
        posts.c.position > after,
        posts.c.data.contains(f'"author":"{member_id}"', autoescape=True),
    )
    rows = connection.execute(found.order_by(posts.c.position).limit(PAGE_SIZE))
    return [Placed(position, codec.decode_post(data)) for position, data in rows]


def page_before(connection: Connection, scope: ReadScope, scene: str, position: int | None) -> Page:
    """The posts just before that position, or the scene's last."""
    start = scope.horizon + 1 if position is None else position
    found = list(islice(walk(connection, scope, scene, start, forwards=False), PAGE_SIZE + 1))
    shown = tuple(placed.post for placed in reversed(found[:PAGE_SIZE]))
    return Page(shown, earlier=len(found) > PAGE_SIZE, later=position is not None)


def page_after(connection: Connection, scope: ReadScope, scene: str, position: int) -> Page:
    found = list(islice(walk(connection, scope, scene, position, forwards=True), PAGE_SIZE + 1))
    shown = tuple(placed.post for placed in found[:PAGE_SIZE])
    return Page(shown, earlier=True, later=len(found) > PAGE_SIZE)


def page_around(connection: Connection, scope: ReadScope, placed: Placed) -> Page:
    scene = placed.post.scene
    below = page_after(connection, scope, scene, placed.position - 1)
    wanted = max(_LEAD_IN, PAGE_SIZE - len(below.posts))
    above = list(
        islice(walk(connection, scope, scene, placed.position, forwards=False), wanted + 1)
    )
    shown = (*(it.post for it in reversed(above[:wanted])), *below.posts)
    return Page(shown, earlier=len(above) > wanted, later=below.later)


def page_from_unread(connection: Connection, scope: ReadScope, scene: str) -> Page:
    marks = _marks(connection, scope, scope.state.all(Scene)[scene].imported)
    first = next(_unread(connection, scope, scene, marks.get(scene, 0)), None)
    if first is None:
        return page_before(connection, scope, scene, None)
    return replace(page_around(connection, scope, first), first_unread=first.post.id)


def unread_counts(connection: Connection, scope: ReadScope) -> dict[str, int]:
    """By scene, for those that the reader sees."""
    return {
        scene: sum(1 for _ in islice(_unread(connection, scope, scene, mark), MANY_UNREAD))
        for scene, mark in _marks(connection, scope).items()
    }


def latest_unread(connection: Connection, scope: ReadScope) -> list[Post]:
    """Up to `MOST_RECAPPED`, from the scenes in which there is any, oldest first."""

    def backwards(scene: str, mark: int) -> Iterator[Placed]:
        found = walk(connection, scope, scene, scope.horizon + 1, forwards=False)
        return takewhile(lambda it: it.position > mark, found)

    behind = (
        it
        for it in _marks(connection, scope).items()
        if any(islice(_unread(connection, scope, *it), 1))
    )
    latest = merge(*(backwards(*it) for it in behind), key=lambda it: -it.position)
    posts = (it.post for it in latest if it.post.author != scope.reader.id and not it.post.removed)
    return list(islice(posts, MOST_RECAPPED))[::-1]


def _unread(connection: Connection, scope: ReadScope, scene: str, mark: int) -> Iterator[Placed]:
    for placed in walk(connection, scope, scene, mark, forwards=True):
        if placed.post.author != scope.reader.id and not placed.post.removed:
            yield placed


def _marks(connection: Connection, scope: ReadScope, imported: bool = False) -> dict[str, int]:
    """In an imported scene, a mark only keeps the reader's place."""
    since = connection.scalar(
        select(seats.c.since).where(
            seats.c.table_id == scope.table_id, seats.c.member_id == scope.reader.id
        )
    )
    marked = select(read_marks.c.scene, read_marks.c.position).where(
        read_marks.c.table_id == scope.table_id, read_marks.c.member_id == scope.reader.id
    )
    marks = {row.scene: row.position for row in connection.execute(marked)}
    return {
        scene.id: max(marks.get(scene.id, 0), 0 if imported else since or 0)
        for scene in scenes_for(scope.state, scope.reader)
        if scene.imported is imported
    }


def marks_for(connection: Connection, read: Iterable[tuple[ReadScope, Set[str]]]) -> Marks:
    """Up to each of those posts that its reader sees."""
    furthest: Marks = {}
    for scope, ids in read:
        found = connection.execute(_PLACES, {"table_id": scope.table_id, "ids": list(ids)})
        for position, data in found.all():
            if post := scope.show(codec.decode_post(data)):
                key = scope.table_id, scope.reader.id, post.scene
                furthest[key] = max(position, furthest.get(key, 0))
    return furthest


def mark_read(connection: Connection, marks: Marks) -> None:
    """A mark only moves forwards, since a member reads on several devices."""
    standing = locks.hold_tables(connection, {key[0] for key in marks})
    insert_rows(
        connection,
        read_marks,
        sorted((*key, position) for key, position in marks.items() if key[0] in standing),
        "(table_id, member_id, scene) DO UPDATE SET position = excluded.position"
        " WHERE read_marks.position < excluded.position",
    )
