"""What one connection hears of a table, in order, until it ends."""

import asyncio
from collections import deque
from collections.abc import Hashable
from enum import StrEnum
from typing import Any, Self, TypeAlias

import msgspec

from tirada.store.people.credentials import Login
from tirada.store.posts.catch_up import START, Changes, Seen
from tirada.table.turns.alerts import Alert

MOST_WAITING = 500


class Update(msgspec.Struct, frozen=True):
    """One or more entries."""

    seen: tuple[Seen, ...]
    cursor: str | None  # None: it has not moved
    changed: bool  # the state has, though perhaps only in secrets
    alerts: tuple[Alert, ...] = ()
    # Readers who see the same share this, so that the first can leave its work for the rest.
    drawn: dict[Hashable, Any] = msgspec.field(default_factory=dict)


class Presence(msgspec.Struct, frozen=True):
    members: frozenset[str]


class Typing(msgspec.Struct, frozen=True):
    member: str
    scene: str


News: TypeAlias = Update | Presence | Typing


class Ending(StrEnum):
    REMOVED = "removed"
    NEW_ROLE = "new_role"
    SCENE_GONE = "scene_gone"
    LOGGED_OUT = "logged_out"
    TOO_SLOW = "too_slow"
    FAULT = "fault"


class Feed:
    def __init__(self, login: Login, member_id: str, reader_id: str, seq: int) -> None:
        self.login_id = login.id
        self.is_person = not login.is_token  # a member's bot does not make them present
        self.member_id = member_id
        self.reader_id = reader_id  # another member, when a GM sees the table as a player
        self.seq = seq  # its news start after that entry
        self.missed = Changes((), START, more=False)
        self.waiting: deque[News] = deque()
        self.ending: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._arrival: asyncio.Future[None] | None = None

    def put(self, news: News) -> None:
        """Never waits: a client that falls too far behind is let go, and catches up later."""
        if len(self.waiting) >= MOST_WAITING:
            self.end(Ending.TOO_SLOW)
        elif not self.ending.done():
            self.waiting.append(news)
            self._wake()

    def end(self, ending: Ending) -> None:
        if not self.ending.done():
            self.ending.set_result(ending)
            self.waiting.clear()
            self._wake()

    async def ended(self) -> Ending:
        return await asyncio.shield(self.ending)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> News:
        while not self.waiting:
            if self.ending.done():
                raise StopAsyncIteration
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        return self.waiting.popleft()

    def _wake(self) -> None:
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)
