"""Our part of the WebSocket protocol, against a client that somebody else wrote."""

import asyncio
import socket
from contextlib import asynccontextmanager

import pytest
import uvicorn
from websockets.asyncio.client import connect
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from tests.groups import PATIENCE
from tirada.server.running import UVICORN_SETTINGS
from tirada.server.wire import framed, wire_of

pytestmark = pytest.mark.anyio

# Either side of where a frame's header grows, which goes by bytes and not by letters.
TEXTS = ["", *("ñ" + "x" * (size - 2) for size in (125, 126, 127, 65_535, 65_536)), "end"]


@asynccontextmanager
async def serving(app):
    settings = UVICORN_SETTINGS | {"lifespan": "off", "log_config": None}
    server = uvicorn.Server(uvicorn.Config(app, **settings))
    listener = socket.create_server(("127.0.0.1", 0))
    running = asyncio.create_task(server.serve([listener]))
    try:
        async with asyncio.timeout(PATIENCE):
            yield listener.getsockname()
    finally:
        server.should_exit = True
        await running


async def test_texts_of_every_length_arrive_whole():
    async def write_each_and_then_all(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        for text in TEXTS:
            wire_of(scope).write(framed(text.encode()))
        wire_of(scope).write(b"".join(framed(text.encode()) for text in TEXTS))
        await send({"type": "websocket.close"})

    async with (
        serving(write_each_and_then_all) as (host, port),
        connect(f"ws://{host}:{port}", proxy=None) as client,
    ):
        assert [text async for text in client] == TEXTS * 2


async def test_a_stopping_server_does_not_wait_for_a_client_that_is_not_reading():
    async def write_much_and_wait(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        wire_of(scope).write(framed(bytes(20_000_000)))
        written.set()
        await wire_of(scope).until_clear()
        last.append((await receive())["type"])

    written, last = asyncio.Event(), []
    with socket.socket() as asleep:
        async with serving(write_much_and_wait) as address:
            asleep.connect(address)
            asleep.sendall(ClientProtocol(parse_uri("ws://127.0.0.1")).connect().serialize())
            await written.wait()

        assert last == ["websocket.disconnect"]
