"""The table's page, pages of its log, and search."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from tirada.language import Refusal
from tirada.render import search_hits
from tirada.render.markdown import prose_html
from tirada.server.common import paths
from tirada.server.common.sources import now
from tirada.server.http.requests import language_of, services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.notebook import reading
from tirada.server.page import assets
from tirada.server.page.access import Reading, Typed, Visiting
from tirada.server.page.responses import fragment, post_drawer, redirect, table_page
from tirada.server.page.routes import opening
from tirada.server.page.screen import Screen
from tirada.store.posts.search import words_in
from tirada.table.engine import dispatch
from tirada.table.model.posts import Picture, Prose
from tirada.table.model.records import Member
from tirada.table.panels.story.recap import Recap, recap
from tirada.table.secrecy import audiences

router = APIRouter(prefix="/t/{table_id}")

_LONGEST_DRAFT = 2 * dispatch.LONGEST_MESSAGE


@router.get("")
async def table(
    request: Request,
    session: Reading,
    scene: str = "",
    post: str = "",
    words: str = "",
    latest: bool = False,
) -> Response:
    """It opens at the first unread post, unless it is asked for a `post` or for the `latest`."""
    cursor, reader, language = await session.cursor(), session.reader, language_of(request)
    borrowed = reader.id != session.member.id
    asked = (await session.post(post)).scene if post else scene
    opened = (
        opening.scene_named(session, asked)
        if asked
        else await opening.usual_scene(request, session)
    )
    if opened is None:
        return redirect(paths.table(session.table_id) + (f"?as={reader.id}" if borrowed else ""))
    if post:
        history = await session.history_around(post)
    else:
        history = await (session.history if latest else session.history_from_unread)(opened.id)
    setup = {
        "table": session.table_id,
        "scene": opened.id,
        "member": reader.id,
        "visitor": session.member.id,
        "isGm": reader.is_gm,
        "borrowed": borrowed,
        "cursor": cursor,
        "sought": post,
        "earlierScenes": [
            each.id
            for each in opening.scenes_before(session, opened)
            if not audiences.has_more_readers(opened, than=each)
        ],
        "longestMessage": dispatch.LONGEST_MESSAGE,
        "pushKey": services_of(request).push.public_key,
        "shell": " ".join((assets.fingerprint(), language, session.member.id, reader.role)),
    }
    response = table_page(
        request,
        session,
        "table.html",
        setup=setup,
        reader=reader,
        rules=session.state.game,
        scene=opened,
        scene_name=opened.label,
        history=history,
        mark=partial(search_hits.marked, sought=words_in(words)),
        recap=None if borrowed or post else await _recap(session),
        alone=len(session.state.all(Member)) == 1,
        regions=Screen(session, opened.id, language).changed_regions(),
    )
    opening.remember(response, session, opened)
    return response


async def _recap(session: MemberSession) -> Recap | None:
    unread = await session.missed()
    known = [each for each in unread if session.scope.show(each)]  # the table may have moved on
    return recap(session.state, session.reader, known, now())


@router.post("/draft")
async def draft(session: Visiting, scene: str, base: Typed = "", data: Typed = "") -> Response:
    """The page's own JSON. It gets back the one that is kept."""
    if len(data) > _LONGEST_DRAFT or "\0" in data:
        raise Refusal("message.too_long", length=len(data), limit=_LONGEST_DRAFT)
    return PlainTextResponse(await session.swap_draft(scene, base, data))


@router.get("/posts")
async def posts(
    request: Request,
    session: Reading,
    scene: str,
    before: str | None = None,
    after: str | None = None,
) -> Response:
    history = await session.history(scene, before, after)
    more = history.later if after else history.earlier
    language = language_of(request)
    html = fragment(
        "log.html", "stretch", language, history.posts, more, post_drawer(session, language)
    )
    return HTMLResponse(html)


@router.get("/posts/{post_id}")
async def one_post(request: Request, session: Reading, post_id: str) -> Response:
    """For quoting one that the page has not loaded."""
    return HTMLResponse(post_drawer(session, language_of(request))(await session.post(post_id)))


@router.get("/posts/{post_id}/text")
async def post_text(session: Visiting, post_id: str) -> Response:
    """As its author typed it, to edit it."""
    card = (await session.post(post_id)).card
    if not isinstance(card, Prose | Picture):
        raise Refusal("post.not_text")
    return PlainTextResponse(card.text)


@router.post("/preview")
async def preview(session: Visiting, text: Typed = "") -> Response:
    return HTMLResponse(prose_html(dispatch.within_limit(text)))


@router.get("/search")
async def search(
    request: Request, session: Visiting, words: str = "", before: str | None = None
) -> Response:
    try:
        found = await session.search(words, before) if words.strip() else None
    except Refusal as refusal:
        return table_page(request, session, "search.html", refusal, words=words, found=None)
    scenes = {each.id: each.label for each in audiences.scenes_for(session.state, session.reader)}
    sought = words_in(words)
    return table_page(
        request,
        session,
        "search.html",
        words=words,
        found=found,
        scenes=scenes,
        hits=search_hits.of_pages(await reading.found(session, words), sought)
        if found and not before
        else [],
        excerpt=partial(search_hits.excerpt, sought=sought),
        mark=partial(search_hits.marked, sought=sought),
    )
