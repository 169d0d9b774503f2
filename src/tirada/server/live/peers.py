"""What servers on one database tell each other. With SQLite there is nobody to tell."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeAlias

import msgspec

from tirada.server.common.background import Background
from tirada.server.common.sources import new_id
from tirada.store import Database
from tirada.store.db import signals


class _Signal(msgspec.Struct, frozen=True, array_like=True, tag=str.lower):
    pass


class Appended(_Signal, frozen=True):
    table_id: str


class Opened(_Signal, frozen=True):
    """The sender would like to know who is at that table."""

    table_id: str


class Here(_Signal, frozen=True):
    table_id: str
    member_id: str
    present: bool


class Typed(_Signal, frozen=True):
    table_id: str
    member_id: str
    scene: str


class Revoked(_Signal, frozen=True):
    login_id: str


Signal: TypeAlias = Appended | Opened | Here | Typed | Revoked
_decoder = msgspec.json.Decoder(tuple[str, Signal])

logger = logging.getLogger("tirada.server")


class Peers:
    def __init__(self, database: Database, background: Background) -> None:
        self._database = database
        self._background = background
        self._own_id = new_id()
        self._outbox: list[str] = []
        self._sending: asyncio.Task[None] | None = None
        self._listener: signals.Listener | None = None

    @property
    def are_heard(self) -> bool:
        return self._listener is None or self._listener.is_connected

    def encode(self, signal: Signal) -> str:
        return msgspec.json.encode((self._own_id, signal)).decode()

    def tell(self, signal: Signal) -> None:
        if self._database.shared:
            self._outbox.append(self.encode(signal))
            if self._sending is None:
                self._sending = self._background.start(self._send())

    async def finish(self) -> None:
        if self._listener:
            await self._listener.stop()
        if self._sending:
            await asyncio.wait([self._sending])

    def listen(self, hear: Callable[[str, Signal], None], on_connect: Callable[[], None]) -> None:
        """`hear` is given the sender's id and its signal."""

        def on_signal(payload: str) -> None:
            try:
                sender, signal = _decoder.decode(payload)
            except msgspec.DecodeError:
                logger.warning("Another server, perhaps of another release, was not understood")
                return
            if sender != self._own_id:
                hear(sender, signal)

        if self._database.shared:
            self._listener = signals.Listener(self._database.url, on_signal, on_connect)

    async def _send(self) -> None:
        try:
            while self._outbox:
                batch, self._outbox = self._outbox, []
                await self._database.write(signals.send, batch)
        finally:
            self._sending = None
