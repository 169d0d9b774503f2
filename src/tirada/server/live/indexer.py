"""Filling the search index while a table is quiet, so that no search has years to catch up on."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakKeyDictionary

from tirada.server.common.refusals import NotFound
from tirada.server.live.room import Room
from tirada.store.log import table_log
from tirada.store.posts import search

# Between transactions, to leave the writer to the tables that are playing.
_PAUSE_SECONDS = 0.05


class Indexer:
    def __init__(self) -> None:
        self._seen: WeakKeyDictionary[Room, int] = WeakKeyDictionary()
        self._indexed: WeakKeyDictionary[Room, int] = WeakKeyDictionary()

    async def look_over(self, rooms: Iterable[Room]) -> None:
        """A table is quiet when nothing has happened at it since the last visit."""
        for room in list(rooms):
            seq = room.current.seq
            is_behind = seq - self._indexed.get(room, 0) >= table_log.ENTRIES_AT_ONCE
            if is_behind and self._seen.get(room) == seq:
                with suppress(NotFound):  # it has been deleted
                    await self._index(room, seq)
            self._seen[room] = seq

    async def _index(self, room: Room, seq: int) -> None:
        while room.current.seq == seq:
            if not await room.write(
                lambda connection: search.index_some(connection, room.table_id)
            ):
                self._indexed[room] = seq
                return
            await asyncio.sleep(_PAUSE_SECONDS)
