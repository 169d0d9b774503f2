"""A socket, and whose it is."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass

from starlette.websockets import WebSocket, WebSocketDisconnect

from tirada.language import Language
from tirada.server.page import frames
from tirada.server.visits import Visit


@dataclass(slots=True)
class Channel:
    socket: WebSocket
    visit: Visit
    scene: str
    language: Language
    _answer: frames.Done | None = None

    async def answer(self, done: frames.Done) -> None:
        """An update that is about to leave takes it along, since a frame costs more than both."""
        self._answer = done
        await asyncio.sleep(0)
        if self._answer:
            self._answer = None
            await self.send(done)

    def update(self, frame: frames.Update) -> Awaitable[None]:
        frame.answer, self._answer = self._answer, None
        return self.send(frame)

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
