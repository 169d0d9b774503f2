"""A socket, and whose it is."""

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from tirada.server.live.member_session import MemberSession
from tirada.server.page.socket import frames


class Channel:
    def __init__(self, socket: WebSocket, session: MemberSession, scene: str) -> None:
        self.session = session
        self.scene = scene
        self.language = session.login.account.language
        self._socket = socket

    async def send(self, frame: frames.Frame) -> None:
        """It waits while the browser is behind with its reading."""
        if self._socket.application_state is not WebSocketState.CONNECTED:
            raise WebSocketDisconnect
        await self._socket.send_text(frames.encode(frame).decode())

    async def receive(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        data: str | bytes = message.get("text") or message.get("bytes") or ""
        return data
