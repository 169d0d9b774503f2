"""Reading the notebook's pages, whose versions are posts that no scene shows."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from tirada.store.db.schema import posts
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model import codec
from tirada.table.model.pages import SHELF, Page, PageText
from tirada.table.model.posts import Post
from tirada.table.secrecy.pages import versions_for

_AT_ONCE = 5
_NO_HORIZON = 2**62
_VERSIONS = (
    select(posts.c.position, posts.c.data)
    .where(
        posts.c.table_id == bindparam("table_id"),
        posts.c.scene == bindparam("shelf"),
        posts.c.position < bindparam("before"),
    )
    .order_by(posts.c.position.desc())
    .limit(bindparam("most"))
)


class Written(NamedTuple):
    """A page with its latest text, both as one reader may see them."""

    page: Page
    text: PageText


def stored(
    connection: Connection, table_id: str, page: Page, horizon: int = _NO_HORIZON
) -> Iterator[Post]:
    """Its versions, newest first. They have not been through the gate."""
    its: dict[str, object] = {"table_id": table_id, "shelf": page.shelf}
    before, most = horizon + 1, 1
    while rows := connection.execute(_VERSIONS, its | {"before": before, "most": most}).all():
        before, most = rows[-1].position, _AT_ONCE
        yield from (codec.decode_post(row.data) for row in rows)


def latest(connection: Connection, table_id: str, page: Page) -> Post | None:
    """It has not been through the gate."""
    return next(stored(connection, table_id, page), None)


def written(connection: Connection, scope: ReadScope, page: Page) -> Written | None:
    """None if the reader does not know of it, or it was removed a moment ago."""
    if page.id in scope.notebook.pages:
        last = next(stored(connection, scope.table_id, page, scope.horizon), None)
        if last and isinstance(last.card, PageText):
            return Written(scope.notebook.pages[page.id], last.card.shown_to(scope.reader))
    return None


def several(connection: Connection, scope: ReadScope, pages: Iterable[Page]) -> list[Written]:
    return [found for page in pages if (found := written(connection, scope, page))]


def versions(connection: Connection, scope: ReadScope, page: Page) -> Iterator[Post]:
    """Newest first."""
    if page.id in scope.notebook.pages:
        every = stored(connection, scope.table_id, page, scope.horizon)
        yield from versions_for(scope.reader, every, scope.borrowed)


def some_versions(
    connection: Connection, scope: ReadScope, page: Page, start: int, most: int
) -> list[Post]:
    return list(islice(versions(connection, scope, page), start, start + most))


def version(connection: Connection, scope: ReadScope, page: Page, id: str) -> Post | None:
    return next((each for each in versions(connection, scope, page) if each.id == id), None)


def shows_picture(connection: Connection, scope: ReadScope, shelf: str, picture_id: str) -> bool:
    page = scope.notebook.pages.get(shelf.removeprefix(SHELF))
    cards = (each.card for each in versions(connection, scope, page)) if page else ()
    return any(isinstance(card, PageText) and picture_id in card.pictures() for card in cards)


def written_by(
    connection: Connection, table_id: str, member_id: str, after: int
) -> list[tuple[int, Post]]:
    """The next versions that a member saved, by position. They have not been through the gate."""
    found = select(posts.c.position, posts.c.data).where(
        posts.c.table_id == table_id,
        posts.c.scene.startswith(SHELF),
        posts.c.position > after,
        posts.c.data.contains(f'"author":"{member_id}"', autoescape=True),
    )
    rows = connection.execute(found.order_by(posts.c.position).limit(10 * _AT_ONCE))
    return [(position, codec.decode_post(data)) for position, data in rows]
