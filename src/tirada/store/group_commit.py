"""Whatever tables append while one commit is on its way to the disk shares the next."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from typing import TypeAlias

import msgspec
from sqlalchemy import Connection

from tirada.store import deletion, log, signals
from tirada.store.appends import Run
from tirada.store.database import Database, StorageFailed
from tirada.store.tray import Tray

Outcome: TypeAlias = bool | Exception
"""True once a run is durable. False if a seq or a command id of it was taken."""


class _Request(msgspec.Struct, frozen=True):
    run: Run
    then: Callable[[Outcome], None]
    meanwhile: Callable[[], None] | None


# Each commit takes the interpreter from the event loop several times, so a busy loop makes few.
_LARGE_GROUP = 100
# A loop with more runs than this on their way has no time to spare.
_SMALL_GROUP = 8
# A page is copied from the WAL once however often it was written, so let it grow: to about 30 MB.
ENTRIES_A_CHECKPOINT = 1500

logger = logging.getLogger("tirada.store")


class GroupCommit:
    """The writer takes each group by itself, so that it works on while the event loop is busy."""

    def __init__(self, database: Database, signal_for: Callable[[str], str]) -> None:
        self._database = database
        self._tray = None if database.shared else Tray(database)
        self._signal_for = signal_for  # by table
        self._loop = asyncio.get_running_loop()
        self._gathered: list[_Request] = []  # in this turn of the event loop
        self._lock = threading.Lock()
        self._waiting: list[_Request] = []
        self._unsettled = 0
        self._since_checkpoint = 0  # entries

    def is_calm(self) -> bool:
        """Whether a run should go at once, rather than wait for others from this turn."""
        return self._unsettled < _SMALL_GROUP

    def start(
        self, run: Run, then: Callable[[Outcome], None], meanwhile: Callable[[], None] | None = None
    ) -> None:
        """Both are called on the event loop: `meanwhile` only if it has time, and never after."""
        self._gathered.append(_Request(run, then, meanwhile))
        if self.is_calm() or len(self._gathered) >= _LARGE_GROUP:
            self._hand_over()
        elif len(self._gathered) == 1:
            self._loop.call_soon(self._hand_over)
        self._unsettled += 1

    async def append(self, run: Run) -> bool:
        """`start`, for one who awaits the outcome."""
        done: asyncio.Future[Outcome] = self._loop.create_future()
        self.start(run, done.set_result)
        outcome = await asyncio.shield(done)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def append_now(self, connection: Connection, runs: Sequence[Run]) -> list[bool]:
        """For an entry that must share its transaction with other work."""
        stored = log.append(connection, runs)
        if self._database.shared and any(stored):
            grown = {run[0].table_id for run, won in zip(runs, stored, strict=True) if won}
            deletion.require_standing(connection, grown)
            signals.send(connection, [self._signal_for(table_id) for table_id in grown])
        return stored

    def _hand_over(self) -> None:
        gathered, self._gathered = self._gathered, []
        with self._lock:
            if gathered and not self._waiting:
                self._database.call_writer(self._commit_waiting)
            self._waiting += gathered

    def _commit_waiting(self) -> None:
        with self._lock:
            group, self._waiting = self._waiting, []
        if len(group) <= _SMALL_GROUP:
            # From here, since any sooner the loop would keep the interpreter from this thread.
            self._loop.call_soon_threadsafe(_use_the_wait, group)
        runs = [it.run for it in group]
        outcomes = self._commit(runs)
        self._since_checkpoint += sum(map(len, runs))
        # With nothing left to commit, it overlaps the loop's telling the tables. That is settled
        # first, since once told they may bring more at any moment.
        due = self._since_checkpoint >= ENTRIES_A_CHECKPOINT and not self._waiting
        self._loop.call_soon_threadsafe(self._tell, group, outcomes)
        if due:
            self._since_checkpoint = 0
            self._database.checkpoint_here()

    def _tell(self, group: Sequence[_Request], outcomes: Sequence[Outcome]) -> None:
        for it, outcome in zip(group, outcomes, strict=True):
            try:
                it.then(outcome)
            except Exception:
                logger.exception("Following up a commit failed at table %s", it.run[0].table_id)
        self._unsettled -= len(group)

    def _commit(self, runs: Sequence[Run]) -> Sequence[Outcome]:
        try:
            return self._store(runs)
        except Exception as error:
            if isinstance(error, StorageFailed) or len(runs) == 1:
                return [error] * len(runs)
        # One table's fault must not fail the others.
        return [self._commit([run])[0] for run in runs]

    def _store(self, runs: Sequence[Run]) -> list[bool]:
        if self._tray and self._tray.put(runs):
            return [True] * len(runs)
        stored = self._database.write_here(lambda connection: self.append_now(connection, runs))
        if self._tray:
            self._tray.emptied()
        return stored


def _use_the_wait(group: Sequence[_Request]) -> None:
    for it in group:
        if it.meanwhile:
            try:
                it.meanwhile()
            except Exception:
                logger.exception("Working ahead of a commit failed at table %s", it.run[0].table_id)
