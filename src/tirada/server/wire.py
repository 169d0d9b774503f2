"""uvicorn's WebSockets, made quicker for the table's frames and to let go of a stalled client."""

import asyncio
import socket
import struct
from collections.abc import Callable
from typing import cast

from starlette.types import Scope
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import OPEN, Protocol

PATIENCE_SECONDS = 30

_EXTENSION = "tirada.wire"
_WHOLE_TEXT = 0x81
_MASKED = 0x80


class Wire:
    """A way round ASGI's `send` and `receive`, which wake a task for each frame."""

    __slots__ = ("_protocol", "_transport", "is_clear", "taker", "until_clear")

    def __init__(
        self, protocol: Protocol, transport: asyncio.Transport, writable: asyncio.Event
    ) -> None:
        self._protocol = protocol
        self._transport = transport
        self.is_clear = writable.is_set  # False while the client is behind with its reading
        self.until_clear = writable.wait
        # It is offered a text that arrives alone, with no other ahead. The rest go to `receive`.
        self.taker: Callable[[bytes], bool] | None = None

    def write(self, frames: bytes) -> None:
        """What `framed` gave, in one system call. Nothing, once the socket is closing."""
        if self._protocol.state is OPEN and not self._transport.is_closing():
            self._transport.write(frames)


def wire_of(scope: Scope) -> Wire:
    return cast("Wire", scope["extensions"][_EXTENSION])


class WiredWebSockets(WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._wire = Wire(self.conn, self.transport, self.writable)
        self._unparsed = 0  # bytes given to the library that are in no frame yet
        # Closing a socket first sends what it still holds, which a stalled client never takes.
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # Linux alone has it
            connection = transport.get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, option, PATIENCE_SECONDS * 1000)

    async def run_asgi(self) -> None:
        cast("Scope", self.scope)["extensions"][_EXTENSION] = self._wire
        await super().run_asgi()

    def shutdown(self) -> None:
        if self.writable.is_set():
            super().shutdown()
        else:
            self.transport.abort()  # its goodbye would wait behind all that it is not reading

    def data_received(self, data: bytes) -> None:
        taker = self._wire.taker
        if taker and not (self._unparsed or self.frames) and self.queue.empty():
            text = _unframed(data)
            if text and taker(text):
                return
        if self.handshake_initiated:
            self._unparsed += len(data)
        super().data_received(data)

    def handle_events(self) -> None:
        # A header that is longer than it need be leaves a remainder, and so ends the offers.
        for event in self.conn.events:
            if isinstance(event, Frame):
                length = len(event.data)
                self._unparsed -= length + (6 if length < 126 else 8 if length < 1 << 16 else 14)
        super().handle_events()


def _unframed(data: bytes) -> bytes | None:
    """None unless it is exactly one whole text under 64 KB. All else is for the library to read."""
    if len(data) < 6 or data[0] != _WHOLE_TEXT:
        return None
    length, start = data[1] ^ _MASKED, 6
    if length == 126:
        length, start = data[2] << 8 | data[3], 8
    elif length > 126:  # a longer text, or one with no mask
        return None
    if len(data) != start + length:
        return None
    return apply_mask(data[start:], data[start - 4 : start])


def framed(text: bytes) -> bytes:
    """RFC 6455, section 5.2. A server's frames have no mask, and ours are never compressed."""
    length = len(text)
    if length < 126:
        return struct.pack("!BB", _WHOLE_TEXT, length) + text
    if length < 1 << 16:
        return struct.pack("!BBH", _WHOLE_TEXT, 126, length) + text
    return struct.pack("!BBQ", _WHOLE_TEXT, 127, length) + text
