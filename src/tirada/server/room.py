"""One open table: its state in memory, kept in step with the log. Commit, then tell."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import msgspec
from sqlalchemy import Connection

from tirada.server import limits
from tirada.server.background import Background
from tirada.server.feeds import Ending, Update
from tirada.server.gathering import Gathering
from tirada.server.peers import Peers
from tirada.server.push import Push
from tirada.server.refusals import NotFound
from tirada.server.sent import Sent
from tirada.server.sources import now
from tirada.store import Database, StorageFailed, locks, log
from tirada.store.appends import Logged, Moment, Run, prepare
from tirada.store.group_commit import GroupCommit
from tirada.table import work
from tirada.table.alerts import Alert, alerts
from tirada.table.events import Entry
from tirada.table.posts import Post
from tirada.table.state import State, evolve

T = TypeVar("T")

_RETRY_SECONDS = 0.5
_RECENT = limits.COMMANDS.burst * limits.COMMANDS.interval

logger = logging.getLogger("tirada.server")


class Utilities(msgspec.Struct, frozen=True):
    """What all rooms share."""

    database: Database
    commits: GroupCommit
    peers: Peers
    push: Push
    background: Background


class Room:
    """Only the log settles the order of entries. The lock just saves deciding twice."""

    def __init__(self, table_id: str, moment: Moment, utilities: Utilities) -> None:
        self.table_id = table_id
        self.moment = moment
        self.database = utilities.database
        self.background = utilities.background
        self.commits = utilities.commits
        self.lock = asyncio.Lock()
        self.waiting: list[Sent] = []  # a line stays here until it is answered
        self.gathering = Gathering(table_id, utilities.peers)
        self.commands = limits.Allowances(limits.COMMANDS)
        self.lookups = limits.Allowances(limits.COMMANDS)
        self._utilities = utilities
        self._behind = False
        self._following = False

    async def record(
        self,
        decide: Callable[[State], Entry | None],
        also: Callable[[Connection, int], None] | None = None,
    ) -> bool:
        """Commit what `decide` makes of the latest state. False when it makes nothing.

        `also` shares the entry's transaction, and is given its seq.
        """
        # The table must hear of it even if whoever asked has hung up by then.
        return await asyncio.shield(self._record(decide, also))

    async def write(self, work: Callable[[Connection], T]) -> T:
        """For the table's rows outside its log, which must not land after it is deleted."""

        def while_it_stands(connection: Connection) -> T:
            if not locks.hold_table(connection, self.table_id):
                raise NotFound("server.no_such_table")
            return work(connection)

        return await self.database.write(while_it_stands)

    async def amended_by(self, entry: Entry) -> Mapping[str, Post]:
        if amended := entry.amended():
            return await self.database.read(log.load_posts, self.table_id, amended)
        return {}

    async def commit(self, run: Run, also: Callable[[Connection, int], None] | None = None) -> bool:
        """Store it, for `tell` to follow at once. Not to be cancelled while the server runs.

        False means that another entry came first, or that a command is already in the log.
        """
        try:
            if also:
                stored = await self.database.write(self._append_with, run, also)
            else:
                stored = await self.commits.append(run)
        except StorageFailed:
            self.wake()  # a connection can be lost after its commit went through
            raise
        if not stored:
            await self.catch_up()
        return stored

    def tell(self, run: Run, rehearsed: Update | None = None) -> None:
        """Make a stored run the table's present, for those who are here and those who are away."""
        raised = [one for it in run for one in self._alerts(it.before, it.after, it.logged.entry)]
        for alert in raised:
            if alert.member not in self.gathering.present:
                self._utilities.push.notify(self.table_id, run[-1].after, alert)
        # With a shared database, catching up may have met some of it already.
        if news := [it.logged for it in run if it.logged.seq > self.moment.seq]:
            self._advance(news, run[-1].after, raised, rehearsed if len(news) == len(run) else None)

    async def refresh(self) -> None:
        """Take in whatever other servers have appended."""
        if self.database.shared:
            await self.catch_up()

    async def catch_up(self) -> None:
        """Take in all that is committed, even this server's own that is not yet told."""
        while True:
            some = await self.database.read(log.entries_after, self.table_id, self.moment.seq)
            for logged in some:
                if logged.seq > self.moment.seq + 1:
                    # Only deleting a table leaves a gap, and nobody has a seat after that.
                    self._advance([logged], State(self.moment.state.game), ())
                elif logged.seq == self.moment.seq + 1:
                    entry, before = logged.entry, self.moment.state
                    # No server appends without catching up, so all count a member's commands.
                    if entry.member and entry.at > now() - _RECENT:
                        self.commands.use(entry.member)
                        self.commands.charge(entry.member, work.extra_lines(entry))
                    after = evolve(before, entry)
                    self._advance([logged], after, self._alerts(before, after, entry))
            if len(some) < log.ENTRIES_AT_ONCE:
                return

    def wake(self) -> None:
        """The log may have grown. Look soon, and keep trying while the database is away."""
        self._behind = True
        if not self._following:
            self._following = True
            self.background.start(self._follow())

    async def _record(
        self,
        decide: Callable[[State], Entry | None],
        also: Callable[[Connection, int], None] | None,
    ) -> bool:
        async with self.lock:
            await self.refresh()
            while entry := decide((basis := self.moment).state):
                run = [prepare(self.table_id, basis, entry, await self.amended_by(entry))]
                if await self.commit(run, also):
                    self.tell(run)
                    return True
        return False

    def _append_with(
        self, connection: Connection, run: Run, also: Callable[[Connection, int], None]
    ) -> bool:
        [stored] = self.commits.append_now(connection, [run])
        if stored:
            also(connection, run[-1].logged.seq)
        return stored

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

    def _advance(
        self,
        news: Sequence[Logged],
        after: State,
        raised: Sequence[Alert],
        rehearsed: Update | None = None,
    ) -> None:
        before, self.moment = self.moment.state, Moment(news[-1].seq, after)
        try:
            self.gathering.announce(news, before, after, raised, rehearsed)
        except Exception:
            logger.exception("Telling table %s failed", self.table_id)
            for feed in self.gathering.feeds:  # rather than go on with a gap
                feed.end(Ending.FAULT)
