"""Every member of every table, on a socket each. It does as little as it can for each frame."""

import asyncio
import random
import re
import statistics
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

import msgspec
import picows
import psutil

from benchmarks.seeding import MEMBERS, usual_lines

_MARK = re.compile(rb"zq(\d+)z")
_DONE, _REFUSED = b'{"type":"done"', b'{"type":"refused"'
_PATIENCE = 10
_WARM_UP = 0.3
_PAUSE_WHEN_REFUSED = 0.2


@dataclass
class Tally:
    """What some stretches of time add up to."""

    seconds: float = 0
    server_cpu: float = 0
    client_cpu: float = 0
    delays: list[float] = field(default_factory=list)  # of each message that all five got

    @property
    def rate(self):
        return len(self.delays) / self.seconds

    def figures(self):
        percentiles = statistics.quantiles(self.delays, n=100)
        return {
            "messages_a_second": round(self.rate),
            "p50_ms": round(percentiles[49] * 1000, 3),
            "p99_ms": round(percentiles[98] * 1000, 3),
            "server_cpu_us": round(self.server_cpu / len(self.delays) * 1e6),
            "server_busy": round(self.server_cpu / self.seconds, 2),
            "client_busy": round(self.client_cpu / self.seconds, 2),
        }


@dataclass(slots=True)
class _Flight:
    sender: "_Member"
    sent_at: float
    readers: int = 0  # a bit for each member that has it


class _Member(picows.WSListener):
    def __init__(self, crowd, seat, place):
        self.greeted = asyncio.Event()
        self._crowd = crowd
        self._bit = 1 << place
        self._frames = [
            msgspec.json.encode({"type": "send", "id": "%d", "text": line.format("zq%dz")})
            for line in usual_lines(seat.game, seat.is_gm)
        ]

    def on_ws_connected(self, transport):
        self._transport = transport

    def on_ws_frame(self, transport, frame):
        payload = frame.get_payload_as_bytes()
        if payload.startswith(_DONE):
            self._crowd.acknowledged.add(msgspec.json.decode(payload)["id"])
        elif payload.startswith(_REFUSED):
            self._crowd.take_refusal(msgspec.json.decode(payload))
        elif marks := _MARK.findall(payload):
            for mark in marks:
                self._crowd.take_arrival(int(mark), self._bit)
        else:
            self.greeted.set()

    def send(self, number):
        self._transport.send(picows.WSMsgType.TEXT, random.choice(self._frames) % (number, number))

    def hang_up(self):
        self._transport.disconnect()


async def _read_in_batches(seconds):
    """On loopback, waking a reader for each frame would be charged to the server that wrote it."""
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        time.sleep(0.002)  # noqa: ASYNC251
        await asyncio.sleep(0)


class Crowd:
    def __init__(self, pid, port):
        self.server = psutil.Process(pid)
        self.saturated, self.paced, self.even = Tally(), Tally(), Tally()
        self.in_flight = {}
        self.delivered, self.acknowledged = set(), set()
        self.refusals = []
        self._port = port
        self._members = []
        self._numbers = count()
        self._delays = []
        self._saturating = False

    async def connect(self, tables):
        for table in tables:
            self._members += await asyncio.gather(*map(self._join, table, count()))

    def hang_up(self):
        for member in self._members:
            member.hang_up()

    async def saturate(self, seconds):
        """Each member sends again as soon as all five have their last message."""
        self._saturating = True
        for member in self._members:
            self._send(member)
        await _read_in_batches(_WARM_UP)
        with self._counting(self.saturated):
            await _read_in_batches(seconds)
        self._saturating = False
        await self._settle()

    async def pace(self, rate, seconds):
        """Members send at random moments, however long the answers take."""
        await self._send_apart(self.paced, lambda: random.expovariate(rate), seconds)

    async def pace_evenly(self, rate, seconds):
        """No table plays like this. It shows the delay when few lines wait for another."""
        await self._send_apart(self.even, lambda: 1 / rate, seconds)

    def take_arrival(self, number, reader):
        if flight := self.in_flight.get(number):
            flight.readers |= reader
            if flight.readers.bit_count() == MEMBERS:
                self._delays.append(time.perf_counter() - flight.sent_at)
                del self.in_flight[number]
                self.delivered.add(number)
                self._send_again(flight.sender)

    def take_refusal(self, frame):
        self.refusals.append(frame["message"])
        sender = self.in_flight.pop(int(frame["id"])).sender
        asyncio.get_running_loop().call_later(_PAUSE_WHEN_REFUSED, self._send_again, sender)

    async def _join(self, seat, place):
        _, member = await picows.ws_connect(
            lambda: _Member(self, seat, place),
            f"ws://127.0.0.1:{self._port}/t/{seat.table_id}/socket",
            extra_headers=seat.headers,
            websocket_handshake_timeout=_PATIENCE,
        )
        await asyncio.wait_for(member.greeted.wait(), _PATIENCE)
        return member

    async def _send_apart(self, tally, gap, seconds):
        with self._counting(tally):
            due = start = time.perf_counter()
            while (due := due + gap()) < start + seconds:
                await asyncio.sleep(due - time.perf_counter())
                self._send(random.choice(self._members))
            await self._settle()

    def _send(self, member):
        number = next(self._numbers)
        self.in_flight[number] = _Flight(member, time.perf_counter())
        member.send(number)

    def _send_again(self, member):
        if self._saturating:
            self._send(member)

    async def _settle(self):
        deadline = time.monotonic() + _PATIENCE
        while self.in_flight and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    @contextmanager
    def _counting(self, tally):
        self._delays = tally.delays
        before = self._clocks()
        yield
        seconds, server, client = (now - it for now, it in zip(self._clocks(), before, strict=True))
        self._delays = []
        tally.seconds += seconds
        tally.server_cpu += server
        tally.client_cpu += client

    def _clocks(self):
        spent = self.server.cpu_times()
        return time.perf_counter(), spent.user + spent.system, time.process_time()
