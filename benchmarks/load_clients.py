"""One member's socket, which sends what the page's scripts send and as often."""

import asyncio
import random
import re
import time
from abc import ABC, abstractmethod

import msgspec
import picows

from benchmarks.seeding import usual_lines

MARK_EVERY = 1.5
_TYPING_EVERY = 2.5
_PING_EVERY = 30
_NUMBER = re.compile(rb"zq(\d+)z")


class Client(picows.WSListener, ABC):
    """It only looks for each line's number, so that the server is what limits a run."""

    TYPING: bytes
    PING: bytes

    def __init__(self, crowd, seat):
        self.crowd, self.seat = crowd, seat
        self.later = asyncio.get_running_loop().call_later
        self._lines = [
            (self.line_frame(line.format("zq%dz")), not line.startswith("/"))
            for line in usual_lines(seat.game, seat.is_gm)
        ]
        self._told_typing = 0
        self._greetings = asyncio.Queue()

    @abstractmethod
    def line_frame(self, text):
        """With a first `%d` for its id."""

    @abstractmethod
    async def join(self): ...

    @abstractmethod
    def take(self, payload, has_lines): ...

    async def connect(self, path, headers, *steps):
        """Each step is a frame to send, if any, and some words of the answer to wait for."""
        address = f"ws://127.0.0.1:{self.crowd.port}{path}"
        self._transport, _ = await picows.ws_connect(lambda: self, address, extra_headers=headers)
        for frame, answer in steps:
            if frame:
                self.send(frame)
            while answer not in await self._greetings.get():
                pass
        self._greetings = None
        self.later(random.uniform(0, _PING_EVERY), self._ping)

    def on_ws_frame(self, transport, frame):
        payload = frame.get_payload_as_bytes()
        if self._greetings:
            self._greetings.put_nowait(payload)
            return
        numbers = _NUMBER.findall(payload)
        for number in numbers:
            self.crowd.take_arrival(int(number), self)
        self.take(payload, bool(numbers))

    def say(self, number):
        frame, is_open_talk = random.choice(self._lines)
        if is_open_talk and time.monotonic() > self._told_typing + _TYPING_EVERY:
            self._told_typing = time.monotonic()
            self.send(self.TYPING)
        self.send(frame % (number, number))

    def send(self, frame):
        self._transport.send(picows.WSMsgType.TEXT, frame)

    def _ping(self):
        self.send(self.PING)
        self.later(_PING_EVERY, self._ping)


class Page(Client):
    """On a wide screen, where a panel is always open, and with the composer in use."""

    TYPING = b'{"type":"type"}'
    PING = b'{"type":"ping"}'
    _unmarked = None  # the last frame that brought a post

    def line_frame(self, text):
        return msgspec.json.encode({"type": "send", "id": "%d", "text": text})

    async def join(self):
        seat = self.seat
        await self.connect(
            f"/t/{seat.table_id}/socket?scene={seat.scene}&by={seat.member_id}",
            seat.headers,
            (None, b'"update"'),
            (b'{"type":"watch","panel":"%s"}' % (b"desk" if seat.is_gm else b"sheet"), b'"panel"'),
            (b'{"type":"complete"}', b'"complet'),
        )

    def take(self, payload, has_lines):
        if payload.startswith(b'{"type":"done"'):
            self.crowd.acknowledged.add(int(msgspec.json.decode(payload)["id"]))
        elif payload.startswith(b'{"type":"refused"'):
            self.crowd.take_refusal(int(msgspec.json.decode(payload)["id"]))
        elif has_lines and b'"id":"' in payload:
            if self._unmarked is None:
                self.later(MARK_EVERY, self._mark)
            self._unmarked = payload

    def _mark(self):
        post = self._unmarked.rpartition(b'"id":"')[2].partition(b'"')[0]
        self._unmarked = None
        self.send(b'{"type":"read","post":"%s"}' % post)
