import asyncio
import socket
import sys

import pytest
import uvicorn
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from benchmarks.faults_player import until
from tirada.server.hosting import listening
from tirada.server.running import UVICORN_SETTINGS

pytestmark = pytest.mark.anyio


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the socket option")
async def test_the_connection_of_a_client_that_never_reads_again_is_released(monkeypatch):
    async def send_much_and_close(scope, receive, send):
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.send", "bytes": bytes(20_000_000)})
        closed.set()

    monkeypatch.setattr(listening, "PATIENCE_SECONDS", 1)
    settings = {"ws": UVICORN_SETTINGS["ws"], "lifespan": "off", "log_config": None}
    server, closed = (
        uvicorn.Server(uvicorn.Config(send_much_and_close, **settings)),
        asyncio.Event(),
    )
    listener = listening.listen("127.0.0.1", 0)
    serving = asyncio.create_task(server.serve([listener]))
    with socket.create_connection(listener.getsockname()) as asleep:
        asleep.sendall(ClientProtocol(parse_uri("ws://127.0.0.1")).connect().serialize())
        await until(lambda: closed.is_set() and not server.server_state.connections)
    server.should_exit = True
    await serving
