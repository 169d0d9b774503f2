"""Frames that we write ourselves, read by a client that somebody else wrote."""

import asyncio
import socket

import pytest
import uvicorn
from websockets.asyncio.client import connect

from tests.groups import PATIENCE
from tirada.server.running import UVICORN_SETTINGS
from tirada.server.wire import wire_of

pytestmark = pytest.mark.anyio

# Either side of where a frame's header grows, which goes by bytes and not by letters.
TEXTS = ["", *("ñ" + "x" * (size - 2) for size in (125, 126, 127, 65_535, 65_536)), "end"]


async def test_texts_of_every_length_arrive_whole():
    async def write_each_and_then_all(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        for text in TEXTS:
            wire_of(scope).write(text.encode())
        wire_of(scope).write(*map(str.encode, TEXTS))
        await send({"type": "websocket.close"})

    settings = UVICORN_SETTINGS | {"lifespan": "off", "log_config": None}
    server = uvicorn.Server(uvicorn.Config(write_each_and_then_all, **settings))
    listener = socket.create_server(("127.0.0.1", 0))
    address = f"ws://127.0.0.1:{listener.getsockname()[1]}"
    serving = asyncio.create_task(server.serve([listener]))
    try:
        async with asyncio.timeout(PATIENCE), connect(address, proxy=None) as client:
            assert [text async for text in client] == TEXTS * 2
    finally:
        server.should_exit = True
        await serving
