"""Entries of one table that have been decided, each on the one before, and are not stored yet."""

from collections.abc import Collection
from typing import Any

from tirada.store import Database
from tirada.store.log import table_log
from tirada.store.log.appends import Also, Append, VersionedState, prepare
from tirada.table.model.events import Entry
from tirada.table.model.posts import Post
from tirada.table.model.state import State


class Batch:
    def __init__(
        self, database: Database, table_id: str, basis: VersionedState, is_retry: bool
    ) -> None:
        self.database = database
        self.table_id = table_id
        self.is_retry = is_retry  # the log turned the last one away, perhaps for a resent line
        self.run: list[Append] = []
        self.answers: dict[tuple[str, str], Any] = {}  # by member and command id
        self._basis = basis

    @property
    def state(self) -> State:
        """As it will be if all of this is stored."""
        return self._latest.state

    @property
    def _latest(self) -> VersionedState:
        return self.run[-1].current if self.run else self._basis

    async def posts(self, ids: Collection[str]) -> dict[str, Post]:
        """As they will be then. They have not been through the gate."""
        if not ids:
            return {}
        found = await self.database.read(table_log.load_posts, self.table_id, ids)
        changes = (change for it in self.run for change in it.logged.changes)
        return found | {it.post.id: it.post for it in changes if it.post.id in ids}

    async def add(
        self,
        entry: Entry,
        command_id: str | None = None,
        answer: str | None = None,
        also: Also | None = None,
    ) -> Append:
        amended = await self.posts(entry.amended())
        self.run.append(
            prepare(self.table_id, self._latest, entry, amended, command_id, answer, also)
        )
        return self.run[-1]
