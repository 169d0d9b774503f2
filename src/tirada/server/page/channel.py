"""A socket, and whose it is."""

from dataclasses import dataclass

from starlette.websockets import WebSocket, WebSocketDisconnect

from tirada.language import Language
from tirada.server.page import frames
from tirada.server.visits import Visit


@dataclass(frozen=True, slots=True)
class Channel:
    socket: WebSocket
    visit: Visit
    scene: str
    language: Language

    async def send(self, frame: frames.Frame) -> None:
        try:
            await self.socket.send({"type": "websocket.send", "text": frames.encode(frame)})
        except RuntimeError as error:
            # What Starlette and uvicorn raise once another task has seen the socket close.
            raise WebSocketDisconnect from error

    async def receive(self) -> str | bytes:
        message = await self.socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        data: str | bytes = message.get("text") or message.get("bytes") or ""
        return data
