"""uvicorn's WebSockets, made to let go of a client that has stopped reading."""

import asyncio
import socket

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

PATIENCE_SECONDS = 30


class ImpatientWebSockets(WebSocketsSansIOProtocol):
    """Closing a socket first sends what it still holds, which such a client would never take."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # Linux alone has it
            connection = transport.get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, option, PATIENCE_SECONDS * 1000)
