"""A member whose browser stops reading, at a table that goes on talking."""

import asyncio
import json
import socket
import statistics
import time
from dataclasses import dataclass
from itertools import cycle

import httpx
from websockets.exceptions import ConnectionClosed

from benchmarks.faults_evening import servers_on
from benchmarks.faults_player import open_socket
from benchmarks.seeding import Story, seed
from tests.support.servers import PATIENCE
from tirada.server.common.sources import new_id
from tirada.server.live.feeds import MOST_WAITING

_MEMBERS = 40  # so that the talk stays within each one's rate limit
_HEAVY_LINE = '"' * 20_000  # 100 kB as HTML
_HEAVY_LINES = 80  # more than the system's buffers take for one socket
_USUAL_LINE = "Sigo aquí."


@dataclass(frozen=True)
class Stall:
    dropped: bool
    delay_before: float  # median seconds for a post to reach a member who does read
    delay_during: float


async def stall_on(url, data):
    [(reader, sleeper, *talkers)] = seed(url, data, [Story("werewolf", _MEMBERS)])
    async with (
        servers_on(url, data) as servers,
        httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as http,
        open_socket(servers[0], reader) as listening,
    ):
        await listening.recv()  # with no cursor, it hears only what follows its greeting
        table = _Table(http, servers[-1], cycle(talkers), listening)
        before = [await table.say(_USUAL_LINE) for _ in range(100)]
        async with open_socket(servers[0], sleeper, sock=_small_socket(servers[0])) as asleep:
            await asleep.recv()
            asleep.transport.pause_reading()
            for _ in range(_HEAVY_LINES):
                await table.say(_HEAVY_LINE)
            during = []
            while sleeper.member_id in table.present and len(during) < MOST_WAITING + 50:
                during.append(await table.say(_USUAL_LINE))
            dropped = sleeper.member_id not in table.present and await _finds_it_closed(asleep)
    return Stall(dropped, statistics.median(before), statistics.median(during))


class _Table:
    def __init__(self, http, server, talkers, listening):
        self.present = []
        self._http, self._server, self._talkers, self._listening = http, server, talkers, listening

    async def say(self, text):
        """The seconds until the member who reads has it."""
        seat, start = next(self._talkers), time.perf_counter()
        address = f"{self._server.url}/api/v1/tables/{seat.table_id}/commands"
        line = {"id": new_id(), "text": text}
        (await self._http.post(address, json=line, headers=seat.headers)).raise_for_status()
        async with asyncio.timeout(PATIENCE):
            while "posts" not in (frame := json.loads(await self._listening.recv())):
                self.present = frame.get("members", self.present)
        return time.perf_counter() - start


def _small_socket(server):
    small = socket.socket()
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
    small.connect(("127.0.0.1", server.port))
    return small


async def _finds_it_closed(asleep):
    asleep.transport.resume_reading()
    try:
        async with asyncio.timeout(PATIENCE):
            while True:
                await asleep.recv()
    except ConnectionClosed:
        return True
    except TimeoutError:
        return False
