"""One open table: its state in memory, kept in step with the log. Commit, then tell."""

import asyncio
from collections.abc import Callable, Sequence

import msgspec
from sqlalchemy import Connection

from tirada.server import limits
from tirada.server.background import Background
from tirada.server.feeds import Ending, Update
from tirada.server.gathering import Gathering
from tirada.server.peers import Peers
from tirada.server.push import Push
from tirada.server.sources import now
from tirada.store import Database, StorageFailed, log
from tirada.store.catch_up import seen_by
from tirada.store.group_commit import GroupCommit
from tirada.store.log import Append, Logged
from tirada.table.alerts import Alert, alerts
from tirada.table.events import Entry, changed_posts
from tirada.table.records import Member
from tirada.table.state import State, evolve

_RETRY_SECONDS = 0.5
_RECENT = limits.COMMANDS.burst * limits.COMMANDS.interval


class Moment(msgspec.Struct, frozen=True):
    """The state after the entry with this seq."""

    seq: int
    state: State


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
        self.lock = asyncio.Lock()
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
        """Commit what `decide` makes of the latest state. False when it makes nothing."""
        async with self.lock:
            await self.refresh()
            while entry := decide(self.moment.state):
                if await self.commit(self.moment, entry, also=also):
                    return True
        return False

    async def commit(
        self,
        basis: Moment,
        entry: Entry,
        *,
        command_id: str | None = None,
        answer: str | None = None,
        also: Callable[[Connection, int], None] | None = None,
    ) -> Logged | None:
        """Store the entry and tell of it. `also` shares its transaction, and is given its seq.

        None means that another entry came first, or that the command is already in the log.
        """
        earlier = {}
        if amended := entry.amended():
            earlier = await self.database.read(log.load_posts, self.table_id, amended)
        logged = Logged(basis.seq + 1, entry, changed_posts(entry, earlier))
        after = evolve(basis.state, entry)
        it = Append(self.table_id, logged, basis.state, after, command_id, answer)
        if also:
            stored = self.database.write(self._append_with, it, also)
        else:
            stored = self._utilities.commits.append(it)
        # The table must hear of it even if its sender has hung up by then.
        stored.add_done_callback(lambda _: self._after_commit(it, stored))
        if await asyncio.shield(stored):
            return logged
        await self._catch_up()
        return None

    async def refresh(self) -> None:
        """Take in whatever other servers have appended."""
        if self.database.shared:
            await self._catch_up()

    def wake(self) -> None:
        """The log may have grown. Look soon, and keep trying while the database is away."""
        self._behind = True
        if not self._following:
            self._following = True
            self._utilities.background.start(self._follow())

    def _append_with(
        self, connection: Connection, it: Append, also: Callable[[Connection, int], None]
    ) -> bool:
        [stored] = self._utilities.commits.append_now(connection, [it])
        if stored:
            also(connection, it.logged.seq)
        return stored

    def _after_commit(self, it: Append, stored: asyncio.Future[bool]) -> None:
        if stored.exception():
            self.wake()  # a connection can be lost after its commit went through
        elif stored.result():
            raised = self._advance(it.logged, it.after)
            for alert in raised:
                if alert.member not in self.gathering.present:
                    self._utilities.push.notify(self.table_id, it.after, alert)

    async def _follow(self) -> None:
        try:
            while self._behind:
                self._behind = False
                try:
                    await self._catch_up()
                except StorageFailed:
                    self._behind = True
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._following = False

    async def _catch_up(self) -> None:
        while True:
            some = await self.database.read(log.entries_after, self.table_id, self.moment.seq)
            for logged in some:
                if logged.seq > self.moment.seq + 1:
                    # Only deleting a table leaves a gap, and nobody has a seat after that.
                    empty = State(self.moment.state.game)
                    self.moment = Moment(logged.seq - 1, self.moment.state)
                    self._advance(logged, empty)
                elif logged.seq == self.moment.seq + 1:
                    entry = logged.entry
                    # No server appends without catching up, so all count a member's commands.
                    if entry.member and entry.at > now() - _RECENT:
                        self.commands.use(entry.member)
                    self._advance(logged, evolve(self.moment.state, entry))
            if len(some) < log.ENTRIES_AT_ONCE:
                return

    def _advance(self, logged: Logged, after: State) -> Sequence[Alert]:
        if logged.seq != self.moment.seq + 1:
            return ()
        before = self.moment.state
        self.moment = Moment(logged.seq, after)
        raised = alerts(before, after, logged.entry)
        members = after.all(Member)
        changed = after.records is not before.records
        for feed in self.gathering.feeds:
            member, reader = members.get(feed.member_id), members.get(feed.reader_id)
            if member is None or reader is None or not (member is reader or member.is_gm):
                feed.end(Ending.REMOVED)
                continue
            seen = seen_by(after, reader, logged.changes)
            if seen or changed:
                own = tuple(it for it in raised if it.member == reader.id) if raised else ()
                cursor = logged.entry.id if seen else None
                feed.put(Update(before, after, reader, seen, cursor, own))
        return raised
