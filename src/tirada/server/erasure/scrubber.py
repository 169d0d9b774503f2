"""Getting what was erased out of SQLite's files, between the tables' commits."""

import asyncio
import time
from functools import partial

from tirada.server.common.background import Background
from tirada.store import Database, StorageFailed
from tirada.store.db import scrubbing

_SECONDS_BETWEEN_LOOKS = 5
_SECONDS_AFTER_A_FAILURE = 600  # rewriting the file may be what filled the disk
_QUIET_SECONDS = 300


def start(database: Database, background: Background) -> None:
    async def look() -> None:
        try:
            await scrub(database)
        except StorageFailed:
            await asyncio.sleep(_SECONDS_AFTER_A_FAILURE)
            raise

    if not database.shared:
        background.every(_SECONDS_BETWEEN_LOOKS, look)


async def scrub(database: Database) -> None:
    """Rewriting a large file holds every commit up, so that step waits until nobody plays."""
    while await database.read(scrubbing.stage):
        is_quiet = time.monotonic() - database.last_write > _QUIET_SECONDS
        if not await database.maintain(partial(scrubbing.step, may_take_long=is_quiet)):
            return
