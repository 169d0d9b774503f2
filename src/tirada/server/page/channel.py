"""A socket, and whose it is."""

from starlette.websockets import WebSocket, WebSocketDisconnect

from tirada.server.page import frames
from tirada.server.visits import Visit
from tirada.server.wire import framed, wire_of


class Channel:
    __slots__ = ("_held", "_socket", "language", "scene", "visit", "wire")

    def __init__(self, socket: WebSocket, visit: Visit, scene: str) -> None:
        self.visit = visit
        self.scene = scene
        self.language = visit.login.account.language
        self.wire = wire_of(socket.scope)
        self._socket = socket
        self._held = b""

    def hold(self, frame: frames.Frame) -> None:
        """It leaves with the next frame, or on `flush`. A write costs more than a small frame."""
        self._held += framed(frames.encode(frame))

    def write(self, frame: frames.Frame) -> None:
        self.write_framed(framed(frames.encode(frame)))

    def write_framed(self, data: bytes) -> None:
        held, self._held = self._held, b""
        self.wire.write(data + held)

    def flush(self) -> None:
        if self._held:
            self.write_framed(b"")

    async def receive(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        data: str | bytes = message.get("text") or message.get("bytes") or ""
        return data
