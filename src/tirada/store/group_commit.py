"""Whatever tables append while one commit is on its way to the disk shares the next."""

import asyncio
from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from tirada.store import log, signals
from tirada.store.database import Database, StorageFailed
from tirada.store.log import Append

# Under load, one group is then written while the tables hear of the one before.
_LARGEST_GROUP = 40

_Waiting = tuple[Append, asyncio.Future[bool]]


class GroupCommit:
    def __init__(self, database: Database, signal_for: Callable[[Append], str]) -> None:
        self._database = database
        self._signal_for = signal_for
        self._waiting: list[_Waiting] = []
        self._under_way: asyncio.Future[list[bool]] | None = None

    def append(self, it: Append) -> asyncio.Future[bool]:
        """True once it is durable. False if its seq or its command id was taken."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((it, stored))
        if self._under_way is None:
            self._commit_waiting()
        return stored

    def append_now(self, connection: Connection, appends: Sequence[Append]) -> list[bool]:
        """For an entry that must share its transaction with other work."""
        stored = log.append(connection, appends)
        if self._database.shared and any(stored):
            winners = (it for it, won in zip(appends, stored, strict=True) if won)
            signals.send(connection, [self._signal_for(it) for it in winners])
        return stored

    async def finish(self) -> None:
        while self._under_way:
            await asyncio.wait([self._under_way])

    def _commit_waiting(self) -> None:
        group, self._waiting = self._waiting[:_LARGEST_GROUP], self._waiting[_LARGEST_GROUP:]
        self._under_way = self._commit(group) if group else None
        if self._under_way:
            self._under_way.add_done_callback(lambda _: self._commit_waiting())

    def _commit(self, group: list[_Waiting]) -> asyncio.Future[list[bool]]:
        commit = self._database.write(self.append_now, [it for it, _ in group])
        commit.add_done_callback(lambda _: self._tell(group, commit))
        return commit

    def _tell(self, group: list[_Waiting], commit: asyncio.Future[list[bool]]) -> None:
        error = commit.exception()
        if error and not isinstance(error, StorageFailed) and len(group) > 1:
            # One table's fault must not fail the others.
            for waiting in group:
                self._commit([waiting])
            return
        for index, (_, stored) in enumerate(group):
            if stored.cancelled():
                continue
            if error:
                stored.set_exception(error)
            else:
                stored.set_result(commit.result()[index])
