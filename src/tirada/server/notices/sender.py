"""Draining the outbox. A notice is sent at least once, and to each destination until it has it."""

import asyncio
import logging
from collections import defaultdict
from dataclasses import replace

from sqlalchemy import Connection

from tirada.language import Label, Language, phrase, say
from tirada.server.common import paths
from tirada.server.common.background import Background
from tirada.server.common.sources import now
from tirada.server.live.rooms import Rooms
from tirada.server.notices import choices, wording
from tirada.server.notices.channels import Channels, Destination
from tirada.server.outside.delivery import Message, TryLater, Undelivered
from tirada.store.db.database import Database
from tirada.store.people import accounts, outbox, seats
from tirada.store.people.accounts import Account
from tirada.store.people.outbox import DIGEST, Waiting

PAUSES = (30, 120, 600, 1_800, *[3_600] * 4, *[6 * 3_600] * 8)
"""Seconds before each new attempt: two days in all."""
_LONGEST_PAUSE = 24 * 3_600
_CLAIM = 300_000
_ROWS_AT_ONCE = 200
_MOST_UNDER_WAY = 500

logger = logging.getLogger("tirada.server")


class Sender:
    def __init__(
        self, database: Database, rooms: Rooms, channels: Channels, background: Background
    ) -> None:
        self._database = database
        self._rooms = rooms
        self._channels = channels
        self._background = background
        self._under_way: set[asyncio.Task[None]] = set()
        self._claiming = asyncio.Lock()

    def start(self) -> None:
        self._background.every(1, self._take_due)

    async def drain(self) -> None:
        """Until nothing is due or on its way."""
        while await self._take_due() or self._under_way:
            if self._under_way:
                await asyncio.wait(self._under_way)

    async def _take_due(self) -> bool:
        """A member's notices of one scene make one message. A slow service holds up no other."""
        async with self._claiming:
            if len(self._under_way) >= _MOST_UNDER_WAY:
                return False
            rows = await self._database.read(outbox.due, now(), _ROWS_AT_ONCE)
            groups = defaultdict(list)
            for row in (
                await self._database.write(outbox.claim, rows, now() + _CLAIM) if rows else ()
            ):
                groups[row.table_id, row.member_id, row.scene].append(row)
            for group in groups.values():
                task = self._background.start(self._attend(group))
                self._under_way.add(task)
                task.add_done_callback(self._under_way.discard)
            return bool(rows)

    async def _attend(self, rows: list[Waiting]) -> None:
        account = await self._database.read(_account_of, rows[0])
        later = await self._deliver(account, rows) if account else []
        await self._database.write(_settle, rows, later)

    async def _deliver(self, account: Account, rows: list[Waiting]) -> list[Waiting]:
        """Gives those that have to wait."""
        destinations = await self._channels.destinations(account.id)
        chosen = await self._channels.choices_of(account.id)
        rows = [it for it in rows if any(chosen.wants(to.channel, it.kind) for to in destinations)]
        if rows and rows[0].kind != DIGEST and (morning := chosen.quiet_until(now())):
            return [row._replace(due_at=morning) for row in rows]
        news = {row: said for row in rows if (said := await self._news(account, row))}
        reached = {row: set(row.reached.split()) for row in news}
        pauses: dict[Waiting, float] = {}
        for to in destinations:
            own = [it for it in news if chosen.wants(to.channel, it.kind)]
            if own := [row for row in own if to.key not in reached[row]]:
                body = "\n".join(dict.fromkeys(news[row].body for row in own))
                pause = await self._send(account, to, replace(news[own[0]], body=body))
                for row in own:
                    if pause is None:
                        reached[row].add(to.key)
                    elif row.attempts < len(PAUSES):
                        pauses[row] = max(pauses.get(row, 0), pause, PAUSES[row.attempts])
        return [
            row._replace(
                due_at=now() + int(min(pause, _LONGEST_PAUSE) * 1000),
                attempts=row.attempts + 1,
                reached=" ".join(reached[row]),
            )
            for row, pause in pauses.items()
        ]

    async def _news(self, account: Account, row: Waiting) -> Message | None:
        title: Label
        if row.kind == DIGEST:
            lines = await wording.of_digest(self._database, self._rooms, account.id)
            title, path = phrase("notices.digest_title"), "/"
        elif found := await wording.of_alert(self._rooms, row):
            title, lines, path = found[0], [found[1]], paths.table(row.table_id, row.scene)
        else:
            return None
        language = account.language
        body = "\n".join(say(line, language) for line in lines)
        tag = row.table_id or DIGEST
        return Message(language, say(title, language), body, path, tag=tag) if body else None

    async def _send(self, account: Account, to: Destination, message: Message) -> float | None:
        """The least seconds to wait before trying again, or None if there is no more to do."""
        stop = self._channels.stop_path(account.id, to.channel)
        try:
            await to.send(replace(message, unsubscribe_path=stop))
        except Undelivered as failure:
            cause = say(failure.cause, Language.ENGLISH)
            logger.warning("A notice by %s was not delivered. %s", to.channel, cause)
            return failure.seconds if isinstance(failure, TryLater) else None
        except Exception as error:  # or the others would get it again and again
            logger.error("A notice by %s failed: %s", to.channel, type(error).__name__)
            return 0
        return None


def _account_of(connection: Connection, row: Waiting) -> Account | None:
    is_digest = row.kind == DIGEST
    id = row.member_id if is_digest else seats.account_of(connection, row.table_id, row.member_id)
    return accounts.with_id(connection, id) if id else None


def _settle(connection: Connection, rows: list[Waiting], later: list[Waiting]) -> None:
    waiting = {row.kind for row in later}
    outbox.settle(connection, (row for row in rows if row.kind not in waiting), later)
    if rows[0].kind == DIGEST and not later:
        account_id = rows[0].member_id
        if tomorrow := choices.load(connection, account_id).next_digest(now()):
            outbox.add(connection, [outbox.digest_for(account_id, tomorrow)])
