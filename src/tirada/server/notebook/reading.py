"""The notebook as one member may read it."""

from collections.abc import AsyncIterator, Sequence

from sqlalchemy import Connection

from tirada.server.common.refusals import NotFound
from tirada.server.live.member_session import MemberSession
from tirada.store.log import table_log
from tirada.store.posts import pages, search
from tirada.store.posts.pages import Written
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model.pages import Page
from tirada.table.model.posts import Post
from tirada.table.notebook.clips import Clip

_AT_ONCE = 25


def page_at(session: MemberSession, id: str) -> Page:
    """The same refusal for what is hidden as for what does not exist."""
    if (page := session.scope.notebook.pages.get(id)) is None:
        raise NotFound("notebook.no_such_page")
    return page


async def written(session: MemberSession, id: str) -> Written:
    if (found := await session.read(pages.written, page_at(session, id))) is None:
        raise NotFound("notebook.no_such_page")
    return found


async def in_batches(
    session: MemberSession, wanted: Sequence[Page]
) -> AsyncIterator[list[Written]]:
    """A slow reader gets only those that they may still see."""
    for start in range(0, len(wanted), _AT_ONCE):
        yield await session.read(pages.several, wanted[start : start + _AT_ONCE])


async def every(session: MemberSession, wanted: Sequence[Page]) -> AsyncIterator[Written]:
    async for some in in_batches(session, wanted):
        for each in some:
            yield each


async def found(session: MemberSession, words: str) -> list[Written]:
    await session.take_turn()
    await session.update_index()
    return await session.read(search.search_pages, words)


async def mentions(session: MemberSession, page: Page) -> tuple[list[Post], list[Page]]:
    await session.take_turn()
    await session.update_index()
    return await session.read(search.mentions, page)


async def clipped(session: MemberSession, page: Page | None) -> list[tuple[Clip, Post]]:
    """With no page, the pinned posts."""
    return await session.read(_clipped, page and page.id)


def _clipped(connection: Connection, scope: ReadScope, page: str | None) -> list[tuple[Clip, Post]]:
    clips = [each for each in scope.state.all(Clip).values() if each.page == page]
    stored = table_log.load_posts(connection, scope.table_id, (each.post for each in clips))
    seen = ((each, scope.show(stored[each.post])) for each in clips if each.post in stored)
    return [(clip, post) for clip, post in seen if post and not post.removed]
