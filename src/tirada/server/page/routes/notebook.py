"""The notebook on screen: its list, a page, its versions and its editor. Saving uses the API."""

import asyncio
from functools import partial
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup

from tirada.language import phrase, say
from tirada.render import search_hits
from tirada.render.pages import opening_of, page_html
from tirada.server.common import paths
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.http.requests import language_of
from tirada.server.live.member_session import MemberSession
from tirada.server.notebook import reading, writing
from tirada.server.page.access import Reading, Typed, Visiting
from tirada.server.page.responses import borrowed_in, fragment, links_for, scene_of, table_page
from tirada.store.posts import pages
from tirada.store.posts.search import words_in
from tirada.table.model.pages import Page, PageKind, PageText
from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Role
from tirada.table.notebook import editing, sharing
from tirada.table.notebook.passages import source_of, text_of
from tirada.table.secrecy.pages import UNSAVED, Origin

router = APIRouter(prefix="/t/{table_id}/notebook")

Skipped = Annotated[int, Query(ge=0, le=10**9)]

_PAGES_LISTED = 100
_VERSIONS_LISTED = 30


@router.get("")
async def contents(
    request: Request,
    session: Reading,
    words: str = "",
    kind: Literal["", "person", "place", "clue", "handout", "lore"] = "",
    start: Skipped = 0,
) -> Response:
    is_front = not (words.strip() or kind or start)
    pinned = await reading.clipped(session, None) if is_front else []
    found = await reading.found(session, words) if words.strip() else None
    known = session.scope.notebook.in_order
    chosen = (page for page in known if kind in ("", page.kind))
    listed = list(islice(chosen, start, start + _PAGES_LISTED + 1))
    return _page(
        request,
        session,
        "contents",
        words=words,
        kind=kind,
        kinds=[each for each in PageKind if any(page.kind is each for page in known)],
        listed=listed[:_PAGES_LISTED],
        more=start + _PAGES_LISTED if listed[_PAGES_LISTED:] else None,
        pinned=pinned,
        keeps_some=any(page.keeper() for page in known),
        hits=None if found is None else search_hits.of_pages(found, words_in(words)),
    )


@router.get("/new")
async def blank_page(request: Request, session: Visiting) -> Response:
    writing.require_writer(session)
    author = session.member
    blank = Page("", "", author.id, sharing.usual_readers(author))
    return _page(request, session, "editor", blank, text="", base="")


@router.post("/preview")
async def preview_text(request: Request, session: Visiting, text: Typed = "") -> Response:
    writing.require_writer(session)
    await session.take_turn()
    card = text_of("", editing.typed(session.member, text))
    return HTMLResponse(await _drawn(request, session, card, UNSAVED))


@router.get("/{page}")
async def one_page(
    request: Request, session: Reading, page: str, version: str = "", clashed: bool = False
) -> Response:
    found, text = await reading.written(session, page)
    if version:
        post, text = await _version(session, found, version)
        html = await _drawn(request, session, text, Origin.of(found))
        return _page(request, session, "version", found, post=post, html=html)
    posts, others = await reading.mentions(session, found)
    return _page(
        request,
        session,
        "page",
        found,
        html=await _drawn(request, session, text, Origin.of(found)),
        clashed=clashed,
        readers=sharing.in_words(found, session.reader, session.state.all(Member)),
        clips=await reading.clipped(session, found),
        said=[search_hits.excerpt(each, words_in(" ".join(found.names))) for each in posts],
        linking=others,
    )


@router.get("/{page}/preview")
async def preview_page(request: Request, session: Reading, page: str) -> Response:
    await session.take_turn()
    found, text = await reading.written(session, page)
    opening = opening_of(text)
    html = await _drawn(request, session, opening, Origin.of(found), level=3)
    link = paths.notebook(session.table_id, f"/{page}", scene_of(request), borrowed_in(session))
    drawn = found, html, link, opening != text
    return HTMLResponse(fragment("notebook/parts.html", "preview", language_of(request), *drawn))


@router.get("/{page}/edit")
async def editor(request: Request, session: Visiting, page: str, version: str = "") -> Response:
    """With a version, it starts from that one's text."""
    found, current = await reading.written(session, page)
    writing.require_writer(session)
    if not sharing.may_write(session.member, found):
        raise Forbidden("notebook.locked")
    wanted = (await _version(session, found, version))[1] if version else current
    label = say(phrase("notebook.fence"), language_of(request))
    text, base = source_of(wanted, label), source_of(current, label)
    return _page(request, session, "editor", found, text=text, base=base)


@router.get("/{page}/versions")
async def versions(request: Request, session: Reading, page: str, start: Skipped = 0) -> Response:
    await session.take_turn()
    found = reading.page_at(session, page)
    some = await session.read(pages.some_versions, found, start, _VERSIONS_LISTED + 1)
    more = start + _VERSIONS_LISTED if some[_VERSIONS_LISTED:] else None
    listed = some[:_VERSIONS_LISTED]
    return _page(request, session, "versions", found, listed=listed, start=start, more=more)


async def _version(session: MemberSession, page: Page, id: str) -> tuple[Post, PageText]:
    await session.take_turn()
    post = await session.read(pages.version, page, id)
    if post is None or not isinstance(post.card, PageText):
        raise NotFound("notebook.no_such_page")
    return post, post.card


async def _drawn(
    request: Request, session: MemberSession, text: PageText, origin: Origin, level: int = 2
) -> Markup:
    """Off the event loop: a long page takes most of a second."""
    links, address_of = (
        links_for(session, scene_of(request)),
        partial(paths.picture, session.table_id),
    )
    how = origin, language_of(request), links, address_of, level
    return await asyncio.to_thread(page_html, text, *how)


def _page(
    request: Request, session: MemberSession, name: str, page: Page | None = None, **context: object
) -> Response:
    reader, borrowed = session.reader, borrowed_in(session)
    is_writer = reader.role is not Role.SPECTATOR and not borrowed
    return table_page(
        request,
        session,
        f"notebook/{name}.html",
        None,
        page=page,
        reader=reader,
        borrowed=borrowed,
        members=session.state.all(Member),
        address=partial(
            paths.notebook, session.table_id, scene=scene_of(request), borrowed=borrowed
        ),
        circle_of=partial(sharing.circle_of, viewer=reader),
        may_write=is_writer and (page is None or sharing.may_write(reader, page)),
        may_manage=is_writer and page is not None and sharing.may_manage(reader, page),
        page_kinds=tuple(PageKind),
        **context,
    )
