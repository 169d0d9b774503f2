"""One browser's connection to a table. `frames` describes what travels over it."""

import asyncio
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from tirada.language import Refusal
from tirada.server.common.refusals import TooFast
from tirada.server.http.requests import require_login, services_of
from tirada.server.live.feeds import Ending, Feed
from tirada.server.live.member_session import MemberSession
from tirada.server.page.screen import Screen
from tirada.server.page.socket.channel import Channel
from tirada.server.page.socket.frames import Closing
from tirada.server.page.socket.inbound import Inbound
from tirada.server.page.socket.outbound import Outbound
from tirada.store import StorageFailed
from tirada.table.engine import dispatch

_TRY_AGAIN_LATER = 1013
_SECONDS_TO_CLOSE = 5
_CLOSINGS = {
    Ending.REMOVED: Closing.SHUT_OUT,
    Ending.LOGGED_OUT: Closing.SHUT_OUT,
    Ending.NEW_ROLE: Closing.RELOAD,
    Ending.SCENE_GONE: Closing.RELOAD,
    Ending.TOO_SLOW: Closing.TOO_SLOW,
    Ending.FAULT: Closing.FAULT,
}


async def attend(socket: WebSocket) -> None:
    await socket.accept()
    code: int
    try:
        code = await _serve(socket, await _session(socket))
    except StorageFailed:
        code = _TRY_AGAIN_LATER
    except Refusal:
        code = Closing.SHUT_OUT
    except WebSocketDisconnect:
        return
    # The browser may be gone already, or may have stopped reading.
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
        await asyncio.wait_for(socket.close(code), _SECONDS_TO_CLOSE)


async def _session(socket: WebSocket) -> MemberSession:
    login = await require_login(socket)
    session = await services_of(socket).tables.session_at(login, socket.path_params["table_id"])
    if socket.query_params.get("by", session.member.id) != session.member.id:
        # Someone else has logged in at that browser, and must not send this page's lines.
        raise Refusal("access.not_a_member")
    reader = socket.query_params.get("as")
    return session.seen_as(reader) if reader else session


async def _serve(socket: WebSocket, session: MemberSession) -> Closing:
    asked = socket.query_params
    try:
        scene = dispatch.view_of(session.state, session.reader, asked.get("scene")).scene.id
        channel = Channel(socket, session, scene)
        async with session.listen(asked.get("cursor")) as feed:
            return Closing.RELOAD if feed.missed.more else await _converse(channel, feed)
    except StorageFailed:
        raise
    except TooFast:
        return Closing.TOO_MANY
    except Refusal:
        # The cursor, the scene or the seat is no more. Loading the page shows what there is.
        return Closing.RELOAD


async def _converse(channel: Channel, feed: Feed) -> Closing:
    """Until the browser goes, the feed ends, or the page is no longer the right one."""
    screen = Screen(channel.session, channel.scene, channel.language)
    outbound = Outbound(channel, screen, feed)
    unread = await channel.session.unread(before=feed)
    if not feed.ending.done():
        await outbound.greet(unread)
        tasks = [asyncio.create_task(it.run()) for it in (Inbound(channel, screen, feed), outbound)]
        try:
            either: list[asyncio.Future[Any]] = [feed.ending, *tasks]
            done, _ = await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await channel.session.settle_marks()  # the next page may come from another server
        if not feed.ending.done():
            done.pop().result()  # while the feed lasts, they end only by raising
    return _CLOSINGS[feed.ending.result()]
