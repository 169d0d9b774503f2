"""Listing tables, sending commands and reading events."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query, Request
from starlette.requests import ClientDisconnect

from tirada.render.data import post_json
from tirada.render.text import blocks_text
from tirada.server.api import shapes
from tirada.server.api.access import Asker, Seat
from tirada.server.common.refusals import NotLoggedIn
from tirada.server.http.requests import services_of
from tirada.server.live.feeds import Ending, Update
from tirada.server.live.member_session import MemberSession
from tirada.server.tables.directory import summary_of
from tirada.store.posts.catch_up import START
from tirada.table.engine import dispatch
from tirada.table.secrecy import audiences

T = TypeVar("T")

router = APIRouter()


@router.get("/tables")
async def list_tables(request: Request, login: Asker) -> list[shapes.TableSummary]:
    """The tables where you have a seat."""
    summaries = await services_of(request).tables.overview(login)
    return [shapes.TableSummary(**asdict(summary)) for summary in summaries]


@router.get("/tables/{table}")
async def read_table(session: Seat) -> shapes.Table:
    """One table, with its scenes and its latest cursor."""
    scenes = [
        shapes.Scene(id=scene.id, name=scene.name, off_topic=scene.off_topic, closed=scene.closed)
        for scene in audiences.scenes_for(session.state, session.reader)
    ]
    summary, cursor = await summary_of(session), await session.cursor()
    return shapes.Table(**asdict(summary), member=session.member.id, scenes=scenes, cursor=cursor)


@router.post("/tables/{table}/commands")
async def send_command(request: Request, session: Seat, command: shapes.Command) -> shapes.Answer:
    """Say something, or give any command. It is on disk before the answer comes."""
    sending = session.send(command.id, command.text, command.scene)
    is_heavy = dispatch.is_heavy(session.state, command.text)
    answer = await (_while_connected(request, sending) if is_heavy else sending)
    language = session.login.account.language
    posts = [post_json(post, language) for post in answer.posts]
    return shapes.Answer(reply=blocks_text(answer.reply, language), posts=posts)


@router.get("/tables/{table}/events")
async def read_events(
    request: Request,
    session: Seat,
    cursor: Annotated[str, Query(description="Empty to read from the start.")] = START,
    wait: Annotated[float, Query(ge=0, le=50, description="Seconds to wait for news.")] = 0,
) -> shapes.Events:
    """The posts that were made or changed after the cursor, each as it stands now."""
    changes = await session.changes_since(cursor)
    if wait and not changes.seen:
        with suppress(TimeoutError):
            await _while_connected(request, asyncio.wait_for(_news(session, cursor), wait))
            changes = await session.changes_since(cursor)
    language = session.login.account.language
    events = [shapes.Event(new=it.fresh, post=post_json(it.post, language)) for it in changes.seen]
    return shapes.Events(events=events, cursor=changes.cursor, more=changes.more)


async def _news(session: MemberSession, cursor: str) -> None:
    async with session.listen(cursor) as feed:
        if feed.missed.seen:
            return
        async for news in feed:
            if isinstance(news, Update) and news.seen:
                return
        if await feed.ended() is Ending.LOGGED_OUT:
            raise NotLoggedIn("account.log_in_first")


async def _while_connected(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """Hanging up cancels the work."""

    async def hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, hanging_up = asyncio.create_task(work), asyncio.create_task(hang_up())
    try:
        await asyncio.wait([working, hanging_up], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        hanging_up.cancel()
