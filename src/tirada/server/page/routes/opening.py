"""Which scene a table's page opens at, when its address names none."""

from collections import defaultdict
from itertools import dropwhile

from fastapi import Request, Response

from tirada.server.common import paths
from tirada.server.live.member_session import MemberSession
from tirada.store.posts.history import Page
from tirada.table.engine import dispatch
from tirada.table.model.posts import Notice
from tirada.table.model.records import Scene
from tirada.table.secrecy import audiences
from tirada.table.turns import waiting

_COOKIE = "tirada_scene"


def scene_named(session: MemberSession, id: str) -> Scene | None:
    scene = session.state.get(Scene, id)
    return scene if scene and audiences.sees_scene(session.state, session.reader, scene) else None


def remember(response: Response, session: MemberSession, scene: Scene) -> None:
    """For coming back by a page that knows nothing of scenes, such as the list of tables."""
    if session.reader.id == session.member.id and not scene.off_topic:
        path = paths.table(session.table_id)
        response.set_cookie(_COOKIE, scene.id, path=path, httponly=True, samesite="lax")


async def usual_scene(request: Request, session: MemberSession) -> Scene:
    """Where the reader is awaited, or else where they were, or else where the story is."""
    state, reader = session.state, session.reader
    last = scene_named(session, request.cookies.get(_COOKIE, ""))
    if last and (last.closed or reader.id != session.member.id):
        last = None
    if last and last.hidden:
        return last  # their next line may be meant for its readers alone
    owed = waiting.owes(state, reader)
    scene = owed[0][0] if owed else last or dispatch.view_of(state, reader).scene
    return await _where_reading_stopped(session, scene)


async def _where_reading_stopped(session: MemberSession, scene: Scene) -> Scene:
    """Whoever has not seen that scene begin may have the end of an earlier one still to read."""
    stopped = scene
    page = await session.history_from_unread(scene.id)
    for earlier in scenes_before(session, scene):
        if page.earlier or not page.posts or page.posts[0].id != page.first_unread:
            break
        page = await session.history_from_unread(earlier.id)
        if _has_unread_story(page):
            stopped = earlier
    return stopped


def _has_unread_story(page: Page) -> bool:
    unread = dropwhile(lambda post: post.id != page.first_unread, page.posts)
    return page.later or any(not isinstance(post.card, Notice) for post in unread)


def scenes_before(session: MemberSession, scene: Scene) -> list[Scene]:
    """The ended scenes from which play went on to that one, the nearest first."""
    leading_to = defaultdict(list)
    for each in audiences.scenes_for(session.state, session.reader):
        if each.closed:
            leading_to[each.successor].append(each)
    found = [] if scene.closed else leading_to.pop(scene.id, [])
    for each in found:
        found += leading_to.pop(each.id, [])
    return found
