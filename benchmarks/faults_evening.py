"""An evening of play on real servers, and the things that go wrong during it."""

import asyncio
import random
import resource
from collections import Counter
from contextlib import asynccontextmanager, contextmanager

import httpx
import psutil
from sqlalchemy import func, select

from benchmarks.faults_player import Player, fresh_view, until
from benchmarks.faults_verdict import breaches, read_log
from benchmarks.seeding import in_both_games, seed
from tests.support.servers import PATIENCE, Server
from tirada.store.db import engines, schema

TABLES = 2
_SERVERS_ON_POSTGRES = 2
_ROOM_ON_THE_DISK = 256 * 1024  # enough for the server's own log

# PostgreSQL shuts down when its own log cannot grow, which is the restart that we also try. This
# is the error that it gives when a table cannot, at the worst moment: in the commit.
_FILL_POSTGRES = """
CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql
AS 'BEGIN RAISE disk_full USING MESSAGE = ''No space left on device''; END';
CREATE CONSTRAINT TRIGGER no_space AFTER INSERT ON entries
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_space()
"""


@asynccontextmanager
async def servers_on(url, data):
    """One for SQLite, and several that share a PostgreSQL database."""
    count = 1 if engines.sqlite_file(url) else _SERVERS_ON_POSTGRES
    servers = [Server(data, "--database", url.render_as_string()) for _ in range(count)]
    try:
        await asyncio.gather(*(asyncio.to_thread(each.start) for each in servers))
        yield servers
    finally:
        for each in servers:
            if each.process and each.process.poll() is None:
                each.kill()


@asynccontextmanager
async def evening_on(url, data):
    tables = seed(url, data, in_both_games(TABLES))
    async with (
        servers_on(url, data) as servers,
        httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as http,
        asyncio.TaskGroup() as tasks,
    ):
        evening = Evening(url, servers, tables, http)
        for player in evening.players:
            await player.load_page(http)
        listening = [tasks.create_task(player.listen()) for player in evening.players]
        evening.posting = [tasks.create_task(player.post()) for player in evening.players]
        await evening.play_on()
        yield evening
        for task in (*listening, *evening.posting):
            task.cancel()


class Evening:
    """Each fault returns once play has resumed."""

    def __init__(self, url, servers, tables, http):
        self.players = [
            Player(seat, servers[place % len(servers)])
            for table in tables
            for place, seat in enumerate(table)
        ]
        self.posting = []
        self._url, self._servers, self._http = url, servers, http
        with self._connection() as connection:
            seeded = select(schema.entries.c.table_id, func.max(schema.entries.c.seq))
            self._seeded = dict(connection.execute(seeded.group_by("table_id")).all())

    async def play_on(self):
        """Until everyone has had a new line answered, and then for a moment more."""
        goals = {player: len(player.sent) + 2 for player in self.players}
        await until(lambda: all(len(player.sent) >= goal for player, goal in goals.items()))
        await asyncio.sleep(random.uniform(0, 0.1))

    async def kill_server(self):
        server = random.choice(self._servers)
        await self._mid_line(server)
        server.kill()
        await asyncio.to_thread(server.start)
        await self.play_on()

    async def restart_postgres(self, postgres):
        await asyncio.to_thread(postgres.stop)
        await asyncio.to_thread(postgres.start)
        await self.play_on()

    async def cut_sockets(self):
        await self._mid_line(random.choice(self._servers))
        for player in self.players:
            if player.is_waiting or random.random() < 0.3:
                player.cut()
        await self.play_on()

    async def fill_disk(self):
        """Half the members give up on a line that fails, and the rest keep sending it."""
        quitters = [each for each in self.players if each.seat.is_gm or random.random() < 0.5]
        goals = {each: each.counts["failed writes"] + len(each.patterns) for each in quitters}
        with self._full_disk():
            for player in quitters:
                player.gives_up = True
            # A line of every kind fails, including those that change the state.
            await until(lambda: all(it.counts["failed writes"] >= goals[it] for it in quitters))
            for player in quitters:
                player.gives_up = False
        for player in self.players:
            player.cut()  # a new socket is drawn all that the server has in memory
        await self.play_on()

    async def verdict(self):
        """Ends the play. Each breach of the promise, in words."""
        for player in self.players:
            player.stop_posting()
        await asyncio.wait(self.posting, timeout=PATIENCE)
        found = [each async for each in self._stale_views()]
        for table_id, seeded in self._seeded.items():
            players = [each for each in self.players if each.seat.table_id == table_id]
            with self._connection() as connection:
                log = read_log(connection, table_id, seeded)
            found += breaches(
                [line for each in players for line in each.sent],
                set().union(*(each.sightings for each in players)),
                set().union(*(each.marks_seen for each in players)),
                log,
            )
        return found + [
            f"A server logged:\n{it.log}" for it in self._servers if "Traceback" in it.log
        ]

    def counts(self):
        counts = sum((player.counts for player in self.players), Counter())
        for line in (line for player in self.players for line in player.sent):
            counts[f"lines {line.fate.value}"] += 1
            counts["lines sent again"] += line.tries > 1
        sightings = set().union(*(player.sightings for player in self.players))
        counts["rolls seen"] = sum(bool(each.dice) for each in sightings)
        return counts

    async def _stale_views(self):
        """Against a server that has just started, and so knows nothing but the database."""
        views = {player: await player.settled_view() for player in self.players}
        server = self._servers[0]
        server.kill()
        await asyncio.to_thread(server.start)
        for player, view in views.items():
            fresh, _ = await fresh_view(self._http, server, player.seat)
            for difference in view.differences(fresh):
                yield f"In the view of {player.seat.member_id}, {difference}"

    async def _mid_line(self, server):
        """A moment when that server has a line in its hands."""
        await until(lambda: any(it.is_waiting and it.server is server for it in self.players))

    @contextmanager
    def _full_disk(self):
        if engines.sqlite_file(self._url):
            process = psutil.Process(self._servers[0].process.pid)
            usual = process.rlimit(resource.RLIMIT_FSIZE)
            process.rlimit(resource.RLIMIT_FSIZE, (_ROOM_ON_THE_DISK, usual[1]))
            yield
            process.rlimit(resource.RLIMIT_FSIZE, usual)
        else:
            self._execute(_FILL_POSTGRES)
            yield
            self._execute("DROP FUNCTION no_space CASCADE")

    def _execute(self, sql):
        with self._connection() as connection:
            connection.exec_driver_sql(sql)

    @contextmanager
    def _connection(self):
        with engines.opened(self._url) as database, database.begin() as connection:
            yield connection
