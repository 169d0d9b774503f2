"""Our part of the WebSocket protocol, against a client and a server that others wrote."""

import asyncio
import random
import socket
import struct
from contextlib import asynccontextmanager
from itertools import pairwise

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
async def serving(app, **changed):
    settings = UVICORN_SETTINGS | {"lifespan": "off", "log_config": None} | changed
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


TEXT, FIRST, LAST, BINARY, PING, CLOSE = 0x81, 0x01, 0x80, 0x82, 0x89, 0x88


def frame(kind, data, mask=b"mask", width=None):
    """`width` is how many bytes its length takes after the first two."""
    length = len(data)
    width = width or (0 if length < 126 else 2 if length < 65_536 else 8)
    second = {0: length, 2: 126, 8: 127}[width] | (0x80 if mask else 0)
    key = int.from_bytes(((mask or b"\0") * length)[:length])
    masked = (int.from_bytes(data) ^ key).to_bytes(length)
    return struct.pack("BB", kind, second) + length.to_bytes(8)[8 - width :] + mask + masked


class Reader:
    """An application that is fed each read by hand, so that no two are ever joined."""

    def __init__(self):
        self.heard, self.taken = [], []
        self._connections = asyncio.Queue()

    async def __call__(self, scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        if "tirada.wire" in scope["extensions"]:
            wire_of(scope).taker = self._take
        self._connections.put_nowait((receive.__self__, asyncio.current_task()))
        while (message := await receive())["type"] == "websocket.receive":
            self.heard.append(message.get("text", message.get("bytes")))
        self.heard.append(message["code"])

    async def read(self, address, reads):
        """A None among the reads lets the application catch up."""
        self.heard, self.taken = [], []
        with socket.create_connection(address) as client:
            client.sendall(ClientProtocol(parse_uri("ws://127.0.0.1")).connect().serialize())
            protocol, reading = await self._connections.get()
            for data in [*reads, frame(CLOSE, b"")]:
                if data is None:
                    await asyncio.sleep(0)
                elif not protocol.transport.is_closing():
                    protocol.data_received(data)
            await reading
        return self.heard

    def _take(self, text):
        if text.startswith(b"declined"):
            return False
        self.heard.append(text.decode())
        self.taken.append(text.decode())
        return True


def random_reads(chance):
    inner = frame(TEXT, b"inner")
    sound = [
        *([frame(TEXT, text.encode())] for text in TEXTS),
        [frame(TEXT, b"declined")],
        [frame(TEXT, b"long header", width=2)],
        [frame(TEXT, b"longer header", width=8)],
        [frame(PING, b"ping")],
        [frame(FIRST, b"in "), frame(PING, b""), frame(LAST, b"two")],
        [frame(BINARY, inner, mask=bytes(4))[:6], inner],  # a payload that looks like a frame
    ]
    last = [
        [frame(TEXT, bytes(4) + b"no", mask=b"") + b"mask"],
        [frame(TEXT | 0x40, b"compressed")],
        [frame(FIRST, b"cut"), inner],
        [frame(CLOSE, b"\x03\xe8"), inner],
    ]
    reads = [it for some in chance.choices(sound, k=8) for it in some]
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(reads) - 1)
        both = reads[at] + reads[at + 1]
        cuts = sorted({0, len(both), chance.randrange(len(both)), chance.randrange(6)})
        reads[at : at + 2] = [both[start:end] for start, end in pairwise(cuts)]
    reads = [it for data in reads for it in (data, None)[: chance.choice((1, 2, 2))]]
    return [*reads, None, *chance.choice(last)]


async def test_the_application_hears_what_uvicorn_alone_would_tell_it():
    ours, theirs, taken = Reader(), Reader(), set()
    async with serving(ours) as here, serving(theirs, ws="websockets-sansio") as there:
        for seed in range(300):
            reads = random_reads(random.Random(seed))
            assert await ours.read(here, reads) == await theirs.read(there, reads), seed
            taken.update(ours.taken)

    assert taken == {*TEXTS, "long header"} - {"", TEXTS[-2]}


@pytest.mark.parametrize("size", [125, 126, 65_535, 65_536])
async def test_texts_are_offered_again_after_one_that_came_in_pieces(size):
    reader, long = Reader(), frame(TEXT, b"x" * size)
    async with serving(reader) as address:
        await reader.read(address, [long[:3], long[3:], None, frame(TEXT, b"next")])

    assert reader.taken == ["next"]
