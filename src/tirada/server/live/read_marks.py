"""How far each member has read. Marks are stored together, once a second."""

import asyncio
from contextlib import suppress

from tirada.server.common.background import Background
from tirada.store import Database, StorageFailed
from tirada.store.posts import history
from tirada.store.posts.read_scope import ReadScope

_SECONDS_BETWEEN_SAVES = 1


class ReadMarks:
    """One that is lost in a crash is made again by the next, and is no news to its reader."""

    def __init__(self, database: Database, background: Background) -> None:
        self._database = database
        self._unsaved: dict[tuple[str, str], tuple[ReadScope, set[str]]] = {}  # by table and member
        self._saving = asyncio.Lock()
        background.every(_SECONDS_BETWEEN_SAVES, self.save)

    def note(self, scope: ReadScope, post_id: str) -> None:
        key = scope.table_id, scope.reader.id
        _, earlier = self._unsaved.get(key, (scope, set()))
        self._unsaved[key] = scope, {*earlier, post_id}

    async def settle(self, table_id: str, member_id: str) -> None:
        """For a query that must see that member's marks."""
        if (table_id, member_id) in self._unsaved or self._saving.locked():
            with suppress(StorageFailed):  # a full disk must not keep anyone from reading
                await self.save()

    async def save(self) -> None:
        async with self._saving:
            unsaved, self._unsaved = self._unsaved, {}
            if unsaved:
                # Apart from the write, which every table's lines wait for.
                marks = await self._database.read(history.marks_for, unsaved.values())
                await self._database.write(history.mark_read, marks)
