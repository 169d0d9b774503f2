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
from tirada.server.refusals import fault_at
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
        self._line: asyncio.Future[Answer] | None = None  # sent, and not yet answered

    async def run(self) -> None:
        wire = self._channel.wire
        try:
            while True:
                wire.taker = self._take_at_once
                data = await self._channel.receive()
                wire.taker = None
                if self._line:
                    await asyncio.wait([self._line])
                else:
                    await asyncio.sleep(0)  # one read can hold thousands of frames
                await wire.until_clear()
                await self._take(data)
        finally:
            wire.taker = None
            for task in self._aside.values():
                task.cancel()

    def _take_at_once(self, data: bytes) -> bool:
        """The usual line needs no task. Whatever else it is, or is wrong with it, is for `run`."""
        if (self._line and not self._line.done()) or not self._channel.wire.is_clear():
            return False
        try:
            frame = frames.decode(data)
            if type(frame) is not frames.Send or engine.is_heavy(self._visit.state, frame.text):
                return False
            self._submit(frame)
        except Exception:
            return False
        return True

    def _submit(self, line: frames.Send) -> None:
        scene, hold = line.scene or self._channel.scene, partial(self._hold_answer, line.id)
        self._line = self._visit.submit(line.id, line.text, scene, line.character, hold)
        self._line.add_done_callback(partial(self._finish, line.id))

    def _finish(self, id: str, line: asyncio.Future[Answer]) -> None:
        if self._line is line:
            self._line = None
        if isinstance(refusal := line.exception(), Refusal):
            self._channel.hold(self._refused(refusal, id))
        self._channel.flush()

    async def _take(self, data: str | bytes) -> None:
        try:
            frame = frames.decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            broken = Refusal("socket.broken_frame", cause=str(error)[:120])
            self._channel.write(self._refused(broken))
            return
        try:
            await self._do(frame)
        except Refusal as refusal:
            id = frame.id if isinstance(frame, frames.Send) else None
            self._channel.write(self._refused(refusal, id))

    async def _do(self, frame: frames.FromBrowser) -> None:
        visit = self._visit
        match frame:
            case frames.Send() if engine.is_heavy(visit.state, frame.text):
                self._start("query", self._query(frame))
            case frames.Send():
                self._submit(frame)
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
                self._channel.write(frames.Pong())

    async def _show(self, name: str, region: regions.Region | None) -> None:
        await self._visit.take_turn()
        self._screen.show(name, region)
        changed, offers = self._screen.changes()
        if changed or offers:
            self._channel.write(frames.Update(regions=changed, offers=offers))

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
                self._channel.write(working)
                await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS)
            self._hold_answer(line.id, work.result())
            self._channel.flush()
        except Refusal as refusal:
            self._channel.write(self._refused(refusal, line.id))
        finally:
            work.cancel()

    async def _preview(self, query: frames.Preview) -> None:
        channel = self._channel
        try:
            blocks = await self._visit.preview(query.text, channel.scene, query.character)
        except Refusal as refusal:
            blocks = (Text(refusal.phrase, Tone.QUIET),)
        html = fragment("regions.html", "preview", channel.language, blocks, query.brief)
        channel.write(frames.Previewed(query.id, html))

    def _hold_answer(self, id: str, answer: Answer) -> None:
        try:
            reply = blocks_html(answer.reply, self._channel.language) if answer.reply else ""
        except Exception as error:
            # The line may be in the log, and a sender who is refused would send it again.
            fault = fault_at(self._visit.table_id, error)
            reply = blocks_html([Text(fault.phrase, Tone.BAD)], self._channel.language)
        card = not _PLAIN.issuperset([type(post.card) for post in answer.posts])
        self._channel.hold(frames.Done(id, reply, answer.go_to, card))

    def _refused(self, refusal: Refusal, id: str | None = None) -> frames.Refused:
        message = refusal.message(self._channel.language)
        return frames.Refused(message, id, isinstance(refusal, StorageFailed))
