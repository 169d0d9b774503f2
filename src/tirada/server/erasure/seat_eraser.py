"""Ridding the tables of deleted accounts, in short transactions.

What is left to do is stored, and each step can be taken twice, so a crash only delays it.
"""

import asyncio
import logging

from tirada.language import phrase, say
from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import sources
from tirada.server.live.room import Room
from tirada.server.live.rooms import Rooms
from tirada.server.notebook import erasing
from tirada.server.tables.directory import erase_table, heirs_of
from tirada.store import Database
from tirada.store.log import erasure, table_log
from tirada.store.log.table_log import NewerTable
from tirada.store.people import past_seats
from tirada.store.people.past_seats import NO_HEIR, SeatToErase
from tirada.store.posts import history, pictures
from tirada.table.characters import membership
from tirada.table.engine import forgetting
from tirada.table.model.events import Anonymised
from tirada.table.model.records import Member, Scene

logger = logging.getLogger("tirada.server")


class SeatEraser:
    def __init__(self, database: Database, rooms: Rooms) -> None:
        self._database = database
        self._rooms = rooms
        self._one_at_a_time = asyncio.Lock()

    async def catch_up(self) -> None:
        """A table that fails is tried again next time, and holds no other up."""
        async with self._one_at_a_time:
            for seat in await self._database.read(past_seats.to_erase):
                try:
                    await self._erase(await self._rooms.open(seat.table_id), seat)
                except NotFound:
                    logger.info("Table %s is deleted, and has no seat to erase", seat.table_id)
                except NewerTable:
                    logger.warning("Erasing a seat at table %s needs an upgrade", seat.table_id)
                    continue
                except Exception:
                    logger.exception("Erasing a seat failed at table %s", seat.table_id)
                    continue
                await self._database.write(past_seats.mark_erased, seat)

    async def _erase(self, room: Room, seat: SeatToErase) -> None:
        if member := room.current.state.get(Member, seat.member_id):
            needs_heir = membership.is_last_gm(room.current.state.all(Member), member)
            heir = await self._heir(room, seat) if needs_heir else None
            if needs_heir and heir is None:
                await erase_table(room)
                return
            await room.record(lambda state: membership.leave(state, member.id, sources(), heir))
        if seat.with_posts:
            for scene in room.current.state.all(Scene):
                await self._remove_words(room, seat.member_id, scene)
        await erasing.forget(room, seat.member_id, seat.with_posts)
        await self._anonymise(room, seat)

    async def _heir(self, room: Room, seat: SeatToErase) -> str | None:
        """The one who was chosen. If the table has changed since, whoever has sat longest."""
        if seat.heir == NO_HEIR:
            return None
        heirs = await self._database.read(
            heirs_of, room.table_id, room.current.state, seat.member_id
        )
        ids = [each.id for each in heirs]
        return seat.heir if seat.heir in ids else next(iter(ids), None)

    async def _remove_words(self, room: Room, member_id: str, scene: str) -> None:
        after = 0
        while some := await self._database.read(
            history.by_author, room.table_id, member_id, scene, after
        ):
            after = some[-1].position
            await room.record(
                lambda _: forgetting.remove_words((it.post for it in some), sources())
            )

    async def _anonymise(self, room: Room, seat: SeatToErase) -> None:
        read, write, table_id = self._database.read, self._database.write, room.table_id
        own, others = await read(erasure.names_of, table_id, seat.member_id)
        uploads = await read(pictures.uploaded_by, table_id, seat.member_id)
        character = forgetting.character_name(room.current.state, seat.member_id)
        former = say(phrase("member.former"), seat.language)
        who = Anonymised(
            seat.member_id,
            names=tuple(sorted(own - others)),
            alias=former if seat.with_posts else character or former,
            pictures=tuple(uploads) if seat.with_posts else (),
        )
        await room.record(lambda state: forgetting.anonymise(state, who, sources()))
        seq: int | None = 0
        while seq is not None:
            seq = await write(erasure.erase_name, table_id, who, seq)
        moment = room.current
        await room.write(lambda it: table_log.save_snapshot(it, table_id, moment.seq, moment.state))
        await write(erasure.erase_unused_pictures, table_id, uploads, moment.state)
        await write(erasure.erase_index, table_id)
