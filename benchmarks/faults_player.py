"""A member who behaves as the page does: one line at a time, sent again until it is answered."""

import asyncio
import json
import random
import re
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from itertools import count, cycle

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.faults_verdict import MARK, Fate, Sent, View, posts_in, sightings_in
from benchmarks.seeding import usual_lines
from tests.support.servers import PATIENCE
from tirada import Refusal
from tirada.server.page.socket.frames import Closing

_PLAYERS_EXTRAS = ("/susurro Jugadora1: no se lo digas a nadie {}", "/secreta 3d10 ({})")
_GMS_EXTRAS = ("/pnj {}", "/deshacer")
_WRITE_FAILED = Refusal("storage.failed").message("es")
_PAUSE = 0.1
_marks = count()


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.001)


def open_socket(server, seat, cursor=None, **options):
    query = "" if cursor is None else f"?cursor={cursor}"
    address = f"ws://127.0.0.1:{server.port}/t/{seat.table_id}/socket{query}"
    return connect(address, additional_headers=seat.headers, max_size=None, proxy=None, **options)


async def _first_frame(server, seat):
    async with open_socket(server, seat) as socket:
        return json.loads(await socket.recv())


async def fresh_view(http, server, seat):
    """What a page opened now would show, scrolled up to the first post. And its cursor."""
    first = await _first_frame(server, seat)
    view, query = View({}, first["regions"], first.get("offers", {})), {"scene": seat.scene}
    while True:
        address = f"{server.url}/t/{seat.table_id}/posts"
        html = (await http.get(address, params=query, headers=seat.headers)).raise_for_status().text
        view.posts = posts_in(html) | view.posts
        if not re.match(r"\s*<div data-more", html):
            return view, first["cursor"]
        query["before"] = next(iter(view.posts))


class Player:
    def __init__(self, seat, server):
        self.seat, self.server = seat, server
        extras = _GMS_EXTRAS if seat.is_gm else _PLAYERS_EXTRAS
        self.patterns = [*usual_lines(seat.game, seat.is_gm), *extras]
        random.shuffle(self.patterns)
        self.sent = []
        self.sightings, self.marks_seen = set(), set()
        self.counts = Counter()
        self.view = self._cursor = self._socket = self._line = None
        self.gives_up = False  # on a line that could not be stored
        self._answers = asyncio.Queue()
        self._posting = True

    @property
    def is_waiting(self):
        """For the answer to a line that is on its way."""
        return bool(self._socket and self._line)

    def cut(self):
        if self._socket:
            self._socket.transport.abort()

    def stop_posting(self):
        self._posting = False

    async def load_page(self, http):
        self.view, self._cursor = await fresh_view(http, self.server, self.seat)

    async def settled_view(self):
        """When play is over: the view, as soon as the last news has reached it."""
        last = await _first_frame(self.server, self.seat)
        news = last["cursor"], last["regions"], last.get("offers", {})
        with suppress(TimeoutError):
            await until(lambda: (self._cursor, self.view.regions, self.view.offers) == news)
        return deepcopy(self.view)

    async def listen(self):
        """Until cancelled, coming back with the cursor whenever the socket goes."""
        while True:
            with suppress(OSError, WebSocketException):
                async with open_socket(self.server, self.seat, self._cursor) as socket:
                    await self._converse(socket)
            await asyncio.sleep(_PAUSE)

    async def post(self):
        """Returns after `stop_posting`, once the last line has been answered."""
        for pattern in cycle(self.patterns):
            if not self._posting:
                return
            mark = f"zq{next(_marks)}z"
            line = Sent(mark, pattern.format(mark))
            self.sent.append(line)
            line.fate = await self._deliver(line)
            await asyncio.sleep(random.uniform(0, _PAUSE) if line.fate is Fate.DONE else _PAUSE)

    async def _deliver(self, line):
        while True:
            self._line = line
            await self._send_line()
            answer = await self._answers.get()
            if answer["type"] == "done":
                return Fate.DONE
            if not answer.get("retry"):
                self.counts[f"refused with «{answer['message'][:40]}…»"] += 1
                return Fate.REFUSED
            has_failed = answer["message"] == _WRITE_FAILED
            self.counts["failed writes" if has_failed else "sends slowed by the rate limit"] += 1
            # Only a first try is sure to have left nothing.
            if has_failed and self.gives_up and line.tries == 1:
                return Fate.FAILED
            await asyncio.sleep(_PAUSE)

    async def _send_line(self):
        if self._socket and (line := self._line):
            line.tries += 1
            with suppress(WebSocketException):
                await self._socket.send(
                    json.dumps({"type": "send", "id": line.id, "text": line.text})
                )

    async def _converse(self, socket):
        try:
            first = await socket.recv()
            self.view.offers = {}  # the first frame has them all
            self._take(first)
            self.counts["connections"] += 1
            self._socket = socket
            await self._send_line()
            async for text in socket:
                self._take(text)
        finally:
            self._socket = None
            if socket.close_code in (Closing.RELOAD, Closing.SHUT_OUT):
                raise AssertionError(f"A member could not catch up: code {socket.close_code}")

    def _take(self, text):
        frame = json.loads(text)
        if frame["type"] in ("done", "refused"):
            if self._line and frame["id"] == self._line.id:
                self._line = None
                self._answers.put_nowait(frame)
        elif frame["type"] == "update":
            self.marks_seen.update(MARK.findall(text))
            self._cursor = frame.get("cursor", self._cursor)
            self.view.update(frame)
            for post in frame.get("posts", ()):
                self.sightings.update(sightings_in(post["id"], post["html"]))
