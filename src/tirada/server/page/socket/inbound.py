"""Doing what a browser asks over its socket. Lines are taken in the order sent."""

import asyncio
from collections.abc import Callable, Coroutine

import msgspec
from starlette.websockets import WebSocketDisconnect

from tirada.language import Refusal
from tirada.render.html import blocks_html
from tirada.server.common.refusals import TooFast, fault_at
from tirada.server.live.feeds import Feed, Update
from tirada.server.page import panels, regions
from tirada.server.page.responses import fragment
from tirada.server.page.screen import Screen
from tirada.server.page.socket import frames
from tirada.server.page.socket.channel import Channel
from tirada.store import StorageFailed
from tirada.table.engine import dispatch
from tirada.table.model.layout import Text, Tone
from tirada.table.model.posts import Notice, Picture, Prose

_SECONDS_BETWEEN_REPORTS = 0.2
_PLAIN = frozenset((Prose, Notice, Picture))


class Inbound:
    def __init__(self, channel: Channel, screen: Screen, feed: Feed) -> None:
        self._channel = channel
        self._session = channel.session
        self._screen = screen
        self._feed = feed
        self._aside: dict[str, asyncio.Task[None]] = {}  # at most one query and one preview

    async def run(self) -> None:
        """Until the feed ends: whoever has lost it may send nothing more."""
        try:
            while True:
                data = await self._channel.receive()
                await asyncio.sleep(0)  # one read can hold thousands of frames
                if self._feed.ending.done():
                    return
                await self._take(data)
        finally:
            for task in self._aside.values():
                task.cancel()

    async def _take(self, data: str | bytes) -> None:
        try:
            frame = frames.decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            broken = Refusal("socket.broken_frame", cause=str(error)[:120])
            await self._channel.send(self._refused(broken))
            return
        try:
            await self._do(frame)
        except Refusal as refusal:
            await self._channel.send(self._refused(refusal))

    async def _do(self, frame: frames.FromBrowser) -> None:
        session = self._session
        match frame:
            case frames.Send() if dispatch.is_heavy(session.state, frame.text):
                self._start("query", self._query(frame))
            case frames.Send():
                await self._channel.send(await self._verdict(frame))
            case frames.Cancel():
                self._stop("query")
            case frames.Preview():
                self._start("preview", self._preview(frame))
            case frames.Watch():
                await self._show("panel", panels.panel_named(frame.panel) if frame.panel else None)
            case frames.Complete():
                await self._show("completions", regions.completions)
            case frames.Type():
                session.typing(self._channel.scene)
            case frames.Read():
                await session.take_turn()
                session.mark_read(frame.post)
            case frames.Ping():
                await self._channel.send(frames.Pong())

    async def _verdict(
        self, line: frames.Send, on_progress: Callable[[int, int], None] | None = None
    ) -> frames.Done | frames.Refused:
        scene, language = line.scene or self._channel.scene, self._channel.language
        try:
            answer = await self._session.send(
                line.id, line.text, scene, line.character, on_progress
            )
        except Refusal as refusal:
            return self._refused(refusal, line.id)
        try:
            reply = blocks_html(answer.reply, language) if answer.reply else ""
        except Exception as error:
            # The line may be in the log, and a sender who is refused would send it again.
            fault = fault_at(self._session.table_id, error)
            reply = blocks_html((Text(fault.phrase, Tone.BAD),), language)
        has_card = any(type(post.card) not in _PLAIN for post in answer.posts)
        return frames.Done(line.id, reply, answer.go_to, has_card)

    async def _show(self, name: str, region: regions.Region | None) -> None:
        await self._session.take_turn()
        self._screen.show(name, region)
        self._feed.put(Update((), None, changed=True))

    def _start(self, lane: str, work: Coroutine[None, None, None]) -> None:
        self._stop(lane)
        self._aside[lane] = task = asyncio.create_task(work)
        task.add_done_callback(self._report)

    def _report(self, task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Exception) and not isinstance(error, WebSocketDisconnect):
            fault_at(self._session.table_id, error)

    def _stop(self, lane: str) -> None:
        if task := self._aside.pop(lane, None):
            task.cancel()

    async def _query(self, line: frames.Send) -> None:
        working = frames.Working(line.id)

        def report(done: int, total: int) -> None:
            working.done, working.total = done, total

        work = asyncio.create_task(self._verdict(line, report))
        try:
            while not work.done():
                await self._channel.send(working)
                await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS)
            await self._channel.send(work.result())
        finally:
            work.cancel()

    async def _preview(self, query: frames.Preview) -> None:
        channel = self._channel
        try:
            blocks = await self._session.preview(query.text, channel.scene, query.character)
        except Refusal as refusal:
            blocks = (Text(refusal.phrase, Tone.QUIET),)
        html = fragment("regions.html", "preview", channel.language, blocks, query.brief)
        await channel.send(frames.Previewed(query.id, html))

    def _refused(self, refusal: Refusal, id: str | None = None) -> frames.Refused:
        language = self._channel.language
        # Neither settles a line's fate: another server may be storing its first copy.
        retry = isinstance(refusal, StorageFailed | TooFast)
        suggestions = tuple(refusal.suggestions(language))
        return frames.Refused(refusal.message(language), id, retry, suggestions)
