"""Importing a log in short transactions, so that every table plays on, and taking it out."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from msgspec.structs import replace
from sqlalchemy import Connection

from tirada.formats.logs.reading import Dated, Survey
from tirada.language import Refusal
from tirada.server.common.background import Background
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.common.sources import now, sources
from tirada.server.live.batch import Batch
from tirada.server.live.member_session import MemberSession
from tirada.server.live.room import Room
from tirada.server.live.rooms import Rooms
from tirada.server.old_logs import reports
from tirada.server.old_logs.filing import Choices, Filing
from tirada.server.old_logs.worker import Messages, Progress, Surveyed, Wanted
from tirada.store import Database, StorageFailed
from tirada.store.log import old_logs
from tirada.store.posts import search
from tirada.table.commands.story.scenes import MOST_SCENES
from tirada.table.model.events import FORMAT, Dropped, Entry, Event, Put
from tirada.table.model.old_logs import ID_PREFIX, OldLog, Stage
from tirada.table.model.records import Member, Scene
from tirada.table.model.state import State, key_of

OnProgress = Callable[[str, int, int], None]
"""Is told `reading` or `storing`, and how much is done of how much."""

ABANDONED_AFTER = 120_000
_SIGN_OF_LIFE_EVERY = 10_000
_SECONDS_BETWEEN_LOOKS = 60
_SCENES_LEFT_FOR_PLAY = 200
_FILES_AT_ONCE = 2
logger = logging.getLogger("tirada.server")


class OldLogs:
    def __init__(
        self, database: Database, rooms: Rooms, background: Background, folder: Path
    ) -> None:
        self._database = database
        self._rooms = rooms
        self.background = background
        self._folder = folder
        self._readers = asyncio.Semaphore(_FILES_AT_ONCE)
        background.every(_SECONDS_BETWEEN_LOOKS, self.clear_abandoned)

    async def receive(self, chunks: AsyncIterable[bytes]) -> IO[bytes]:
        """Into a file with no name, which is gone once it is closed."""
        file = TemporaryFile(dir=self._folder)  # noqa: SIM115
        try:
            async for chunk in chunks:
                await asyncio.to_thread(file.write, chunk)
            await asyncio.to_thread(file.flush)
        except BaseException as error:
            file.close()
            if isinstance(error, OSError):
                logger.error("A log could not be received: %s", error)
                raise StorageFailed("storage.failed") from error
            raise
        return file

    async def survey(self, file: IO[bytes], on_progress: OnProgress) -> Survey:
        async with self._readers, aclosing(reports.reports_on(file, None)) as heard:
            return await _survey(heard, on_progress)

    async def keep(
        self, session: MemberSession, file: IO[bytes], choices: Choices, on_progress: OnProgress
    ) -> int:
        """Counts the messages that the table did not have. All appear at once, or none does."""
        session.require_gm()
        if not choices.chats:
            raise Refusal("old_log.no_chat")
        wanted = Wanted(choices.order, choices.zone, set(choices.chats))
        async with self._readers, aclosing(reports.reports_on(file, wanted)) as heard:
            survey = await _survey(heard, on_progress)
            room = await self._rooms.open(session.table_id)
            arrival = _Arrival(room, session.member.id, survey, choices)
            done, total = (
                0,
                sum(it.messages for n, it in enumerate(survey.chats) if n in choices.chats),
            )
            try:
                async for report in heard:
                    assert isinstance(report, Messages)
                    await arrival.add(report.some)
                    on_progress("storing", done := done + len(report.some), total)
                return await arrival.finish()
            except Exception:
                await self._erase(room, arrival.log.id, lambda it: it.stage is not Stage.KEPT)
                raise

    async def take_out(self, session: MemberSession, log_id: str) -> None:
        """Its scenes go at once. Erasing them goes on even if whoever asked hangs up."""
        session.require_gm()
        room = await self._rooms.open(session.table_id)
        await asyncio.shield(self.background.start(self._erase(room, log_id, lambda _: True)))

    async def clear_abandoned(self) -> None:
        for table_id, log_id in await self._database.read(old_logs.unsettled):
            try:
                await self._erase(await self._rooms.open(table_id), log_id, _is_abandoned)
            except NotFound:  # its table is deleted
                await self._database.write(old_logs.note_settled, table_id, log_id)

    async def _erase(self, room: Room, log_id: str, is_due: Callable[[OldLog], bool]) -> None:
        def hide(state: State) -> Entry | None:
            log = state.get(OldLog, log_id)
            if log is None or not is_due(log):
                return None
            scenes = (it for it in state.all(Scene).values() if it.id.startswith(log_id))
            leaving = replace(log, stage=Stage.LEAVING, at=now())
            return _entry(Put(leaving), *(Dropped(key_of(it)) for it in scenes))

        def forget(state: State) -> Entry | None:
            log = state.get(OldLog, log_id)
            return _entry(Dropped(key_of(log))) if log else None

        that = room.table_id, log_id
        if not await room.record(hide, lambda link, _: old_logs.note_unsettled(link, *that)):
            return
        for seqs in await self._database.read(old_logs.entries_of, *that):
            await room.write(
                partial(old_logs.erase_from, table_id=room.table_id, log_id=log_id, seqs=seqs)
            )
        while await room.write(partial(old_logs.erase_some_words, table_id=room.table_id)):
            pass
        await room.record(forget, lambda link, _: old_logs.note_settled(link, *that))


class _Arrival:
    """One log on its way in. Each step checks that it may still go on."""

    def __init__(self, room: Room, gm: str, survey: Survey, choices: Choices) -> None:
        members = room.current.state.all(Member)
        if not members.keys() >= set(choices.speakers.values()):
            raise Refusal("old_log.member_left")
        self.log = OldLog(ID_PREFIX + sources().stamped_id(), choices.name, survey.format, now())
        self._room, self._gm, self._count, self._has_begun = room, gm, 0, False
        self._filing = Filing(self.log.id, survey, choices, members)

    async def add(self, messages: Sequence[Dated]) -> None:
        room = self._room
        if not self._has_begun:
            _require_none_under_way(room.current.state)
        known = await room.database.read(
            old_logs.already_there, room.table_id, [it.id for it in messages]
        )
        if not (new := list({it.id: it for it in messages if it.id not in known}.values())):
            return
        if not self._has_begun:
            await room.record(self._begin, self._note(old_logs.note_unsettled))
            self._has_begun = True
            await self.add(messages)  # another import may have ended meanwhile
            return
        entries = list(self._filing.entries(new))
        self._count += len(new)

        async def append(batch: Batch) -> None:
            if now() - self._standing(batch.state).at > _SIGN_OF_LIFE_EVERY:
                await batch.add(_entry(Put(replace(self.log, at=now(), messages=self._count))))
            for entry in entries:
                await batch.add(entry)

        await room.take(append)
        await room.write(partial(search.index_some, table_id=room.table_id))

    async def finish(self) -> int:
        def show(state: State) -> Entry:
            log = replace(self._standing(state), stage=Stage.KEPT, at=now(), messages=self._count)
            return _entry(Put(log), *map(Put, self._filing.scenes))

        if self._has_begun:
            await self._room.record(show, self._note(old_logs.note_settled))
        return self._count

    def _begin(self, state: State) -> Entry:
        _require_none_under_way(state)
        return _entry(Put(replace(self.log, at=now())))

    def _standing(self, state: State) -> OldLog:
        log, gm = state.get(OldLog, self.log.id), state.get(Member, self._gm)
        if gm is None or not gm.is_gm:
            raise Forbidden("server.gm_only")
        if log is None or log.stage is not Stage.ARRIVING:
            raise Refusal("old_log.stopped")
        # Erasing an account would miss the posts that are in no scene yet.
        if not all(state.get(Member, it.id) for it in self._filing.members.values()):
            raise Refusal("old_log.member_left")
        most = MOST_SCENES - _SCENES_LEFT_FOR_PLAY
        if len(state.all(Scene)) + len(self._filing.scenes) > most:
            raise Refusal("old_log.too_many_scenes", limit=most)
        return log

    def _note(
        self, work: Callable[[Connection, str, str], None]
    ) -> Callable[[Connection, int], None]:
        return lambda connection, _: work(connection, self._room.table_id, self.log.id)


async def _survey(
    heard: AsyncGenerator[Progress | Surveyed | Messages, None], on_progress: OnProgress
) -> Survey:
    while isinstance(report := await anext(heard), Progress):
        on_progress("reading", report.done, report.total)
    assert isinstance(report, Surveyed)
    return report.survey


def _require_none_under_way(state: State) -> None:
    """Its posts would be taken for ones that the table has."""
    if any(log.stage is not Stage.KEPT for log in state.all(OldLog).values()):
        raise Refusal("old_log.under_way")


def _is_abandoned(log: OldLog) -> bool:
    return log.stage is not Stage.KEPT and now() - log.at > ABANDONED_AFTER


def _entry(*events: Event) -> Entry:
    drawn = sources()
    return Entry(FORMAT, drawn.stamped_id(), drawn.now, events)
