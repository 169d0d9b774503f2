"""Whatever tables append while one commit is on its way to the disk shares the next."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Sequence

from sqlalchemy import Connection

from tirada.store import deletion, log, signals
from tirada.store.appends import Run
from tirada.store.database import Database, StorageFailed

# Each commit takes the interpreter from the event loop several times, so a busy loop makes few.
_LARGE_GROUP = 100


class GroupCommit:
    """The writer takes each group by itself, so that it works on while the event loop is busy."""

    def __init__(self, database: Database, signal_for: Callable[[str], str]) -> None:
        self._database = database
        self._signal_for = signal_for  # by table
        self._loop = asyncio.get_running_loop()
        self._gathered: dict[asyncio.Future[bool], Run] = {}  # in this turn of the event loop
        self._lock = threading.Lock()
        self._waiting: dict[asyncio.Future[bool], Run] = {}

    def append(self, run: Run) -> asyncio.Future[bool]:
        """True once it is durable. False if a seq or a command id of it was taken."""
        stored = self._loop.create_future()
        if not self._gathered:
            self._loop.call_soon(self._hand_over)
        self._gathered[stored] = run
        if len(self._gathered) >= _LARGE_GROUP:
            self._hand_over()
        return stored

    def append_now(self, connection: Connection, runs: Sequence[Run]) -> list[bool]:
        """For an entry that must share its transaction with other work."""
        stored = log.append(connection, runs)
        if self._database.shared and any(stored):
            grown = {run[0].table_id for run, won in zip(runs, stored, strict=True) if won}
            deletion.require_standing(connection, grown)
            signals.send(connection, [self._signal_for(table_id) for table_id in grown])
        return stored

    def _hand_over(self) -> None:
        gathered, self._gathered = self._gathered, {}
        with self._lock:
            if gathered and not self._waiting:
                self._database.call_writer(self._commit_waiting)
            self._waiting |= gathered

    def _commit_waiting(self) -> None:
        with self._lock:
            group, self._waiting = self._waiting, {}
        self._loop.call_soon_threadsafe(_tell, group, self._commit(list(group.values())))

    def _commit(self, runs: Sequence[Run]) -> Sequence[bool | Exception]:
        try:
            return self._database.write_here(lambda connection: self.append_now(connection, runs))
        except Exception as error:
            if isinstance(error, StorageFailed) or len(runs) == 1:
                return [error] * len(runs)
        # One table's fault must not fail the others.
        return [self._commit([run])[0] for run in runs]


def _tell(group: Iterable[asyncio.Future[bool]], outcomes: Sequence[bool | Exception]) -> None:
    for stored, outcome in zip(group, outcomes, strict=True):
        if stored.cancelled():
            continue
        if isinstance(outcome, Exception):
            stored.set_exception(outcome)
        else:
            stored.set_result(outcome)
