"""Every member of every table at one server: who sends a line when, and how long it takes."""

import asyncio
import random
import statistics
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

import psutil

from benchmarks.seeding import MEMBERS

_PATIENCE = 30
_PAUSE_WHEN_REFUSED = 0.2


@dataclass
class Tally:
    """What some stretches of time add up to."""

    seconds: float = 0
    server_cpu: float = 0
    client_cpu: float = 0
    delays: list[float] = field(default_factory=list)  # of each line that all five got

    def figures(self):
        percentiles = statistics.quantiles(self.delays, n=100)
        return {
            "lines_a_second": round(len(self.delays) / self.seconds),
            "p50_ms": round(percentiles[49] * 1000, 2),
            "p99_ms": round(percentiles[98] * 1000, 2),
            "server_cpu_us": round(self.server_cpu / len(self.delays) * 1e6),
            "server_busy": round(self.server_cpu / self.seconds, 2),
            "client_busy": round(self.client_cpu / self.seconds, 2),
        }


@dataclass(slots=True)
class _Flight:
    sender: object
    sent_at: float
    readers: set = field(default_factory=set)


class Crowd:
    def __init__(self, pid, port):
        self.server, self.port = psutil.Process(pid), port
        self.saturated, self.paced = Tally(), Tally()
        self.in_flight = {}
        self.delivered, self.acknowledged = set(), set()
        self.refused = self.memory = 0
        self._members = []
        self._numbers = count()
        self._delays = []
        self._saturating = False

    async def connect(self, client, tables):
        for table in tables:
            members = [client(self, seat) for seat in table]
            async with asyncio.timeout(_PATIENCE):
                await asyncio.gather(*(member.join() for member in members))
            self._members += members

    async def saturate(self, seconds):
        """Each member sends again as soon as all five have their last line."""
        with self._counting(self.saturated):
            self._saturating, end = True, time.perf_counter() + seconds
            for member in self._members:
                self._send(member)
            while time.perf_counter() < end:
                # On loopback, waking a reader for each frame would be charged to the server.
                time.sleep(0.002)  # noqa: ASYNC251
                await asyncio.sleep(0)
            self._saturating = False
            await self._settle()

    async def pace(self, rate, seconds):
        """Members send at random moments, however long the answers take."""
        with self._counting(self.paced):
            due = start = time.perf_counter()
            while (due := due + random.expovariate(rate)) < start + seconds:
                await asyncio.sleep(due - time.perf_counter())
                self._send(random.choice(self._members))
            await self._settle()

    def take_arrival(self, number, reader):
        if flight := self.in_flight.get(number):
            flight.readers.add(reader)
            if len(flight.readers) == MEMBERS:
                self._delays.append(time.perf_counter() - flight.sent_at)
                del self.in_flight[number]
                self.delivered.add(number)
                self._send_again(flight.sender)

    def take_refusal(self, number):
        self.refused += 1
        sender = self.in_flight.pop(number).sender
        asyncio.get_running_loop().call_later(_PAUSE_WHEN_REFUSED, self._send_again, sender)

    def _send(self, member):
        number = next(self._numbers)
        self.in_flight[number] = _Flight(member, time.perf_counter())
        member.say(number)

    def _send_again(self, member):
        if self._saturating:
            self._send(member)

    async def _settle(self):
        deadline = time.monotonic() + _PATIENCE
        while self.in_flight and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.005)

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
        self.memory = max(self.memory, self.server.memory_info().rss)

    def _clocks(self):
        spent = self.server.cpu_times()
        return time.perf_counter(), spent.user + spent.system, time.process_time()
