"""The least that a table's server can do: pass lines on, with Tirada's WebSocket library alone."""

import asyncio
import multiprocessing
from collections import defaultdict
from contextlib import contextmanager

import uvloop
from websockets.asyncio.server import broadcast, serve

from tests.support.servers import eventually, is_listening, spare_port
from tirada.server.app import tune_interpreter


@contextmanager
def running_relay():
    """Gives its process id and its port."""
    port = spare_port()
    process = multiprocessing.get_context("spawn").Process(target=_run, args=[port])
    process.start()
    try:
        eventually(lambda: is_listening(port))
        yield process.pid, port
    finally:
        process.kill()
        process.join()


def _run(port):
    tune_interpreter()
    uvloop.run(_serve(port))


async def _serve(port):
    tables = defaultdict(list)

    async def relay(socket):
        table = tables[socket.request.path.partition("?")[0]]
        table.append(socket)
        await socket.send('{"type":"update"}')
        async for frame in socket:
            if frame.startswith('{"type":"send"'):
                broadcast(table, frame)
            elif frame.startswith('{"type":"type"'):
                broadcast((other for other in table if other is not socket), frame)
            elif not frame.startswith('{"type":"read"'):
                await socket.send(frame)  # a ping or a panel, which the page waits for

    async with serve(relay, "127.0.0.1", port, compression=None):
        await asyncio.Future()
