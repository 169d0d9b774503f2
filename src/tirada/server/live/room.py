"""One open table: its state in memory, kept in step with the log. Commit, then tell."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from tirada.server.common import limits
from tirada.server.common.background import Background
from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import now
from tirada.server.live.batch import Batch
from tirada.server.live.feeds import Ending
from tirada.server.live.peers import Peers
from tirada.server.live.read_marks import ReadMarks
from tirada.server.live.subscribers import Subscribers
from tirada.store import Database, StorageFailed
from tirada.store.db import locks
from tirada.store.db.positions import position_of
from tirada.store.log import table_log
from tirada.store.log.appends import Also, Append, Logged, VersionedState
from tirada.store.log.group_commit import GroupCommit
from tirada.store.people.outbox import Waiting
from tirada.table.engine import work
from tirada.table.model.events import Entry
from tirada.table.model.state import State, evolve
from tirada.table.turns.alerts import Alert, alerts

T = TypeVar("T")

LONGEST_RUN = 16
_RETRY_SECONDS = 0.5
_TIME_TO_READ = 120_000  # for a member who has the page open, before they are told elsewhere
_RECENT = limits.COMMANDS.burst * limits.COMMANDS.interval

logger = logging.getLogger("tirada.server")


class Utilities(msgspec.Struct, frozen=True):
    """What all rooms share."""

    database: Database
    commits: GroupCommit
    peers: Peers
    background: Background
    read_marks: ReadMarks


class _Job(NamedTuple):
    decide: Callable[[Batch], Awaitable[Any]]
    done: asyncio.Future[Any]

    def finish(self, outcome: Any) -> None:
        if self.done.cancelled():  # whoever asked has hung up
            return
        if isinstance(outcome, Exception):
            self.done.set_exception(outcome)
        else:
            self.done.set_result(outcome)


class Room:
    """One task takes whatever waits here: it decides, commits and publishes."""

    def __init__(self, table_id: str, current: VersionedState, utilities: Utilities) -> None:
        self.table_id = table_id
        self.current = current
        self.database = utilities.database
        self.read_marks = utilities.read_marks
        self.subscribers = Subscribers(table_id, utilities.peers)
        self.commands = limits.Allowances(limits.COMMANDS)
        self.lookups = limits.Allowances(limits.COMMANDS)
        self._utilities = utilities
        self._waiting: list[_Job] = []  # each stays here until it is finished
        self._behind = False
        self._following = False

    async def take(self, decide: Callable[[Batch], Awaitable[T]]) -> T:
        """What `decide` gives, once all that it added to its batch is durable.

        It is called again if another server's entry comes first.
        """
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(decide, done))
        if len(self._waiting) == 1:
            self._utilities.background.start(self._take_waiting())
        return await done

    async def record(
        self, decide: Callable[[State], Entry | None], also: Also | None = None
    ) -> bool:
        """An entry that no line makes. False when `decide` makes nothing of the latest state."""

        async def add(batch: Batch) -> bool:
            if entry := decide(batch.state):
                await batch.add(entry, also=also)
            return entry is not None

        return await self.take(add)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """For the table's rows outside its log, which must not land after it is deleted."""

        def while_it_stands(connection: Connection) -> T:
            if not locks.hold_table(connection, self.table_id):
                raise NotFound("server.no_such_table")
            return work(connection)

        return await self.database.write(while_it_stands)

    async def refresh(self) -> None:
        """Take in whatever other servers have appended."""
        if self.database.shared:
            await self.catch_up()

    async def catch_up(self) -> None:
        """Take in all that is committed, even this server's own that is not yet told."""
        while True:
            some = await self.database.read(
                table_log.entries_after, self.table_id, self.current.seq
            )
            for logged in some:
                if logged.seq > self.current.seq + 1:
                    # Only deleting a table leaves a gap, and nobody has a seat after that.
                    self._publish([logged], State(self.current.state.game), ())
                elif logged.seq == self.current.seq + 1:
                    entry, before = logged.entry, self.current.state
                    # No server appends without catching up, so all count a member's commands.
                    if entry.member and entry.at > now() - _RECENT:
                        self.commands.use(entry.member)
                        self.commands.charge(entry.member, work.extra_lines(entry))
                    after = evolve(before, entry)
                    self._publish([logged], after, self._alerts(before, after, entry))
            if len(some) < table_log.ENTRIES_AT_ONCE:
                return

    def wake(self) -> None:
        """The log may have grown. Look soon, and keep trying while the database is away."""
        self._behind = True
        if not self._following:
            self._following = True
            self._utilities.background.start(self._follow())

    async def _take_waiting(self) -> None:
        most, is_retry = LONGEST_RUN, False
        while self._waiting:
            jobs, outcomes = self._waiting[:most], None
            try:
                outcomes = await self._commit(jobs, is_retry)
            except StorageFailed as failure:
                outcomes = [failure] * len(jobs)
                self.wake()  # a connection can be lost after its commit went through
            except Exception as error:  # for the sake of one of them, so each is tried alone
                most, outcomes = 1, [error] if len(jobs) == 1 else None
            is_retry = outcomes is None
            for outcome in outcomes or ():
                self._waiting.pop(0).finish(outcome)

    async def _commit(self, jobs: Sequence[_Job], is_retry: bool) -> list[Any] | None:
        """What each job gave or raised. None if the log turned their entries away."""
        await self.refresh()
        batch, outcomes = Batch(self.database, self.table_id, self.current, is_retry), []
        for job in jobs:
            decided = len(batch.run)
            try:
                outcomes.append(await job.decide(batch))
            except Exception as error:
                del batch.run[decided:]
                outcomes.append(error)
        if batch.run:
            raised = [self._alerts(it.before, it.after, it.logged.entry) for it in batch.run]
            run = list(map(self._with_notices, batch.run, raised))
            if not await self._utilities.commits.append(run):
                await self.catch_up()
                return None
            # With a shared database, catching up may have met some of it already.
            if news := [it.logged for it in run if it.logged.seq > self.current.seq]:
                self._publish(news, run[-1].after, [one for some in raised for one in some])
        return outcomes

    def _with_notices(self, append: Append, raised: Sequence[Alert]) -> Append:
        def notice(alert: Alert) -> Waiting:
            due = now() + _TIME_TO_READ * (alert.member in self.subscribers.present)
            what = alert.member, alert.scene, alert.kind, alert.about
            return Waiting(self.table_id, *what, position_of(append.logged.seq, 0), due)

        return replace(append, notices=list(map(notice, raised))) if raised else append

    async def _follow(self) -> None:
        try:
            while self._behind:
                self._behind = False
                try:
                    await self.catch_up()
                except StorageFailed:
                    self._behind = True
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._following = False

    def _alerts(self, before: State, after: State, entry: Entry) -> list[Alert]:
        """The entry is in the log, and a bug in a game must not leave the table behind it."""
        try:
            return alerts(before, after, entry)
        except Exception:
            logger.exception("The alerts failed at table %s", self.table_id)
            return []

    def _publish(self, news: Sequence[Logged], after: State, raised: Sequence[Alert]) -> None:
        before, self.current = self.current.state, VersionedState(news[-1].seq, after)
        try:
            self.subscribers.publish(news, before, after, raised)
        except Exception:
            logger.exception("Telling table %s failed", self.table_id)
            for feed in self.subscribers.feeds:  # rather than go on with a gap
                feed.end(Ending.FAULT)
