"""Doing what a browser asks over its socket. Lines are taken in the order sent."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial

import msgspec

from tirada.language import Refusal
from tirada.render.html import blocks_html
from tirada.server.page import frames, regions
from tirada.server.page.channel import Channel
from tirada.server.page.responses import fragment
from tirada.server.page.screen import Screen
from tirada.server.sent import Answer
from tirada.store import StorageFailed
from tirada.table import engine
from tirada.table.layout import Text, Tone
from tirada.table.posts import Notice, Picture, Prose

_SECONDS_BETWEEN_REPORTS = 0.2
_PLAIN = frozenset((Prose, Notice, Picture))


class Errands:
    def __init__(self, channel: Channel, screen: Screen) -> None:
        self._channel = channel
        self._visit = channel.visit
        self._screen = screen
        self._aside: dict[str, asyncio.Task[None]] = {}  # at most one query and one preview

    async def run(self) -> None:
        try:
            while True:
                await self._take(await self._channel.receive())
        finally:
            for task in self._aside.values():
                task.cancel()

    async def _take(self, data: str | bytes) -> None:
        try:
            frame = frames.decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            await self._refuse(Refusal("socket.broken_frame", cause=str(error)[:120]))
            return
        try:
            await self._do(frame)
        except Refusal as refusal:
            await self._refuse(refusal, frame.id if isinstance(frame, frames.Send) else None)

    async def _do(self, frame: frames.FromBrowser) -> None:
        visit = self._visit
        match frame:
            case frames.Send() if engine.is_heavy(visit.state, frame.text):
                self._start("query", self._query(frame))
            case frames.Send():
                scene = frame.scene or self._channel.scene
                hold = partial(self._hold_answer, frame.id)
                await visit.submit(frame.id, frame.text, scene, frame.character, hold)
                await self._channel.flush()
            case frames.Cancel():
                self._stop("query")
            case frames.Preview():
                self._start("preview", self._preview(frame))
            case frames.Watch():
                await self._show("panel", regions.panel_named(frame.panel) if frame.panel else None)
            case frames.Complete():
                await self._show("completions", regions.completions)
            case frames.Type():
                visit.typing(self._channel.scene)
            case frames.Read():
                # A mark that is lost is made again by the next one, and is no news to the reader.
                with suppress(Refusal):
                    await visit.take_turn()
                    await visit.mark_read(frame.post)
            case frames.Ping():
                await self._channel.send(frames.Pong())

    async def _show(self, name: str, region: regions.Region | None) -> None:
        await self._visit.take_turn()
        self._screen.show(name, region)
        changed, offers = self._screen.changes()
        if changed or offers:
            await self._channel.send(frames.Update(regions=changed, offers=offers))

    def _start(self, lane: str, work: Coroutine[None, None, None]) -> None:
        self._stop(lane)
        self._aside[lane] = asyncio.create_task(work)

    def _stop(self, lane: str) -> None:
        if task := self._aside.pop(lane, None):
            task.cancel()

    async def _query(self, line: frames.Send) -> None:
        working = frames.Working(line.id)

        def report(done: int, total: int) -> None:
            working.done, working.total = done, total

        scene = line.scene or self._channel.scene
        work = asyncio.create_task(
            self._visit.send(line.id, line.text, scene, line.character, report)
        )
        try:
            while not work.done():
                await self._channel.send(working)
                await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS)
            self._hold_answer(line.id, work.result())
            await self._channel.flush()
        except Refusal as refusal:
            await self._refuse(refusal, line.id)
        finally:
            work.cancel()

    async def _preview(self, query: frames.Preview) -> None:
        channel = self._channel
        try:
            blocks = await self._visit.preview(query.text, channel.scene, query.character)
        except Refusal as refusal:
            blocks = (Text(refusal.phrase, Tone.QUIET),)
        html = fragment("regions.html", "preview", channel.language, blocks, query.brief)
        await channel.send(frames.Previewed(query.id, html))

    def _hold_answer(self, id: str, answer: Answer) -> None:
        reply = blocks_html(answer.reply, self._channel.language) if answer.reply else ""
        card = not _PLAIN.issuperset([type(post.card) for post in answer.posts])
        self._channel.hold(frames.Done(id, reply, answer.go_to, card))

    async def _refuse(self, refusal: Refusal, id: str | None = None) -> None:
        message = refusal.message(self._channel.language)
        await self._channel.send(frames.Refused(message, id, isinstance(refusal, StorageFailed)))
