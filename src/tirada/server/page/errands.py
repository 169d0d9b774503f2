"""Doing what a browser asks over its socket. Lines are taken in the order sent."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

import msgspec

from tirada.language import Refusal
from tirada.render.html import blocks_html
from tirada.server.page import frames, panels, regions
from tirada.server.page.channel import Channel
from tirada.server.page.responses import fragment
from tirada.server.page.screen import Screen
from tirada.server.refusals import TooFast, fault_at
from tirada.server.sent import Answer
from tirada.store import StorageFailed
from tirada.table import engine
from tirada.table.layout import Text, Tone
from tirada.table.posts import Notice, Picture, Prose

_SECONDS_BETWEEN_REPORTS = 0.2
_PLAIN = frozenset((Prose, Notice, Picture))


class Errands:
    """It is the `Sender` of its lines, of which one at a time is on its way."""

    __slots__ = ("_aside", "_channel", "_is_sending", "_screen", "_sent", "_visit")

    def __init__(self, channel: Channel, screen: Screen) -> None:
        self._channel = channel
        self._visit = channel.visit
        self._screen = screen
        self._aside: dict[str, asyncio.Task[None]] = {}  # at most one query and one preview
        self._is_sending = False
        self._sent: asyncio.Future[None] | None = None  # made only if another frame must wait

    async def run(self) -> None:
        wire = self._channel.wire
        try:
            while True:
                wire.taker = self._take_at_once
                data = await self._channel.receive()
                wire.taker = None
                if self._is_sending:
                    self._sent = asyncio.get_running_loop().create_future()
                    await asyncio.wait([self._sent])
                else:
                    await asyncio.sleep(0)  # one read can hold thousands of frames
                await wire.until_clear()
                await self._take(data)
        finally:
            wire.taker = None
            for task in self._aside.values():
                task.cancel()

    def hear(self, command_id: str, outcome: Answer | Refusal) -> None:
        try:
            self._channel.hold(self._verdict(command_id, outcome))
        except Exception as error:
            fault = fault_at(self._visit.table_id, error)
            # An answered line may be in the log, and a sender who is refused would send it again.
            told = Answer((Text(fault.phrase, Tone.BAD),)) if isinstance(outcome, Answer) else fault
            self._channel.hold(self._verdict(command_id, told))

    def finish(self) -> None:
        self._channel.flush()
        self._is_sending = False
        if self._sent:
            self._sent.set_result(None)
            self._sent = None

    def _take_at_once(self, data: bytes) -> bool:
        """The usual line needs no task. Whatever else it is, or is wrong with it, is for `run`."""
        if self._is_sending or not self._channel.wire.is_clear():
            return False
        try:
            frame = frames.decode(data)
            if type(frame) is not frames.Send or engine.is_heavy(self._visit.state, frame.text):
                return False
            self._submit(frame)
        except (Refusal, msgspec.DecodeError, UnicodeError, RecursionError):
            return False
        return True

    def _submit(self, line: frames.Send) -> None:
        scene = line.scene or self._channel.scene
        self._visit.submit(self, line.id, line.text, scene, line.character)
        self._is_sending = True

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
                await self._show("panel", panels.panel_named(frame.panel) if frame.panel else None)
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
            self.hear(line.id, work.result())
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

    def _verdict(self, id: str, outcome: Answer | Refusal) -> frames.Done | frames.Refused:
        if isinstance(outcome, Refusal):
            return self._refused(outcome, id)
        reply = blocks_html(outcome.reply, self._channel.language) if outcome.reply else ""
        done = frames.Done(id, reply, outcome.go_to)
        for post in outcome.posts:
            done.card |= type(post.card) not in _PLAIN
        return done

    def _refused(self, refusal: Refusal, id: str | None = None) -> frames.Refused:
        language = self._channel.language
        # Neither settles a line's fate: another server may be storing its first copy.
        retry = isinstance(refusal, StorageFailed | TooFast)
        suggestions = tuple(refusal.suggestions(language))
        return frames.Refused(refusal.message(language), id, retry, suggestions)
