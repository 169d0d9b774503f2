"""Whatever tables append while one commit is on its way to the disk shares the next."""

import asyncio
from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from tirada.store.db import signals
from tirada.store.db.database import Database, StorageFailed
from tirada.store.log import deletion, table_log
from tirada.store.log.appends import Run


class GroupCommit:
    def __init__(self, database: Database, signal_for: Callable[[str], str]) -> None:
        self._database = database
        self._signal_for = signal_for  # by table
        self._waiting: list[tuple[Run, asyncio.Future[bool]]] = []
        self._committing: asyncio.Task[None] | None = None

    async def append(self, run: Run) -> bool:
        """True once the run is durable. False if a seq or a command id of it was taken."""
        if any(it.also for it in run):  # that may be long, as deleting a table is
            return (await self._database.write(self._store, [run]))[0]
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((run, stored))
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_waiting())
        return await stored

    async def _commit_waiting(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            outcomes = await self._commit([run for run, _ in group])
            for (_, stored), outcome in zip(group, outcomes, strict=True):
                if stored.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    stored.set_exception(outcome)
                else:
                    stored.set_result(outcome)
        self._committing = None

    async def _commit(self, runs: Sequence[Run]) -> Sequence[bool | Exception]:
        try:
            return await self._database.write(self._store, runs)
        except Exception as error:
            if isinstance(error, StorageFailed) or len(runs) == 1:
                return [error] * len(runs)
        # One table's fault must not fail the others.
        return [(await self._commit([run]))[0] for run in runs]

    def _store(self, connection: Connection, runs: Sequence[Run]) -> list[bool]:
        stored = table_log.append(connection, runs)
        won = [run for run, is_stored in zip(runs, stored, strict=True) if is_stored]
        if self._database.shared and won:
            grown = {run[0].table_id for run in won}
            deletion.require_standing(connection, grown)
            signals.send(connection, [self._signal_for(table_id) for table_id in grown])
        for it in (it for run in won for it in run):
            if it.also:
                it.also(connection, it.logged.seq)
        return stored
