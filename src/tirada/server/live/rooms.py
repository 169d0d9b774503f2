"""The tables that this process has open, and the rounds that it makes of them."""

import asyncio
import gc
import logging
import time
from collections.abc import Collection
from weakref import WeakValueDictionary

from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import now, sources
from tirada.server.live.feeds import Ending
from tirada.server.live.indexer import Indexer
from tirada.server.live.peers import Appended, Here, Opened, Revoked, Signal, Typed
from tirada.server.live.room import Room, Utilities
from tirada.server.live.subscribers import HEARTBEAT_SECONDS
from tirada.store import StorageFailed
from tirada.store.log import table_log
from tirada.store.log.appends import VersionedState
from tirada.store.people import credentials
from tirada.table.engine import timekeeping

IDLE_SECONDS = 60
_QUIET_SECONDS = 10
_DEADLINES_IN_A_ROW = 20  # of one table, which may have so many that another is always due

logger = logging.getLogger("tirada.server")


class Rooms:
    def __init__(self, utilities: Utilities) -> None:
        self._utilities = utilities
        self._database = utilities.database
        # A room lives while a visit holds it, and for a while after it was last asked for.
        self._open: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: dict[Room, float] = {}
        self._opening: dict[str, asyncio.Task[Room]] = {}
        self._indexer = Indexer()
        self._reported = 0

    def start(self) -> None:
        self._utilities.peers.listen(self._hear, self._look_for_what_was_missed)
        every = self._utilities.background.every
        every(1, self._fire_deadlines)
        every(2, self._end_lapsed_logins)
        every(_QUIET_SECONDS, lambda: self._indexer.look_over(self._open.values()))
        every(HEARTBEAT_SECONDS, self._make_rounds)

    async def open(self, table_id: str) -> Room:
        """The room, with everything that was committed before the call."""
        room = self._open.get(table_id)
        if room is None:
            if table_id not in self._opening:
                self._opening[table_id] = asyncio.create_task(self._load(table_id))
            room = await asyncio.shield(self._opening[table_id])
        self._recent[room] = time.monotonic()
        await room.refresh()
        return room

    def end_logins(self, login_ids: Collection[str]) -> None:
        """Close their feeds, here and on every other server."""
        self._end_feeds_of(login_ids)
        for login_id in login_ids:
            self._utilities.peers.tell(Revoked(login_id))

    async def _load(self, table_id: str) -> Room:
        try:
            loaded = await self._database.read(table_log.load_state, table_id)
        finally:
            del self._opening[table_id]
        if loaded is None:
            raise NotFound("server.no_such_table")
        room = self._open[table_id] = Room(table_id, VersionedState(*loaded), self._utilities)
        self._utilities.peers.tell(Opened(table_id))
        return room

    def _hear(self, server: str, signal: Signal) -> None:
        if isinstance(signal, Revoked):
            self._end_feeds_of([signal.login_id])
        elif room := self._open.get(signal.table_id):
            match signal:
                case Appended():
                    room.wake()
                case Opened():
                    room.subscribers.heartbeat()
                case Here():
                    room.subscribers.hear(server, signal)
                case Typed():
                    room.subscribers.show_typing(room.current.state, signal.member_id, signal.scene)

    def _look_for_what_was_missed(self) -> None:
        for room in list(self._open.values()):
            room.wake()
            room.subscribers.heartbeat()
            self._utilities.peers.tell(Opened(room.table_id))

    def _end_feeds_of(self, login_ids: Collection[str]) -> None:
        for room in list(self._open.values()):
            for feed in room.subscribers.feeds:
                if feed.login_id in login_ids:
                    feed.end(Ending.LOGGED_OUT)

    async def _end_lapsed_logins(self) -> None:
        """For those that expired, or that the command line revoked."""
        live = {feed.login_id for room in self._open.values() for feed in room.subscribers.feeds}
        if live and (ended := await self._database.read(credentials.ended_among, live, now())):
            self._end_feeds_of(ended)

    async def _fire_deadlines(self) -> None:
        # Every server tries. One entry gets the seq, and the others then find nothing due.
        for table_id in await self._database.read(table_log.tables_due, now()):
            try:
                room = await self.open(table_id)
                for _ in range(_DEADLINES_IN_A_ROW):
                    if not await room.record(lambda state: timekeeping.tick(state, sources())):
                        break
            except StorageFailed:
                return
            except table_log.NewerTable:
                continue  # its members are told that the server needs an upgrade
            except Exception:
                logger.exception("A deadline failed at table %s", table_id)

    async def _make_rounds(self) -> None:
        self._let_idle_tables_go()
        for room in list(self._open.values()):
            room.subscribers.heartbeat()

    def _let_idle_tables_go(self) -> None:
        oldest = time.monotonic() - IDLE_SECONDS
        self._recent = {room: asked for room, asked in self._recent.items() if asked > oldest}
        idle = [not (it in self._recent or it.subscribers.feeds) for it in self._open.values()]
        # The tracebacks of closed sockets hold their rooms in cycles, and a quiet server never
        # collects by itself. Collecting stops every table, so it waits until it is worth it.
        if sum(idle) > len(idle) / 4:
            gc.collect()
        if len(self._open) != self._reported:
            self._reported = len(self._open)
            logger.info("Tables in memory: %d", self._reported)
