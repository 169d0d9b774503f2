"""The yardstick: it passes each frame on to the table, and reads, keeps and answers nothing."""

import multiprocessing
import socket
from collections import defaultdict
from contextlib import contextmanager

from fastapi import FastAPI, WebSocket

from tests.support.servers import eventually, spare_port
from tirada.server.running import UVICORN_SETTINGS


@contextmanager
def running_relay():
    """Gives its process id and its port."""
    port = spare_port()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=[port])
    process.start()
    try:
        eventually(lambda: _is_listening(port))
        yield process.pid, port
    finally:
        process.kill()
        process.join()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _serve(port):
    import uvicorn

    from tirada.server.app import tune_interpreter

    app, tables = FastAPI(), defaultdict(list)

    @app.websocket("/t/{table_id}/socket")
    async def relay(websocket: WebSocket, table_id: str):
        await websocket.accept()
        table = tables[table_id]
        table.append(websocket)
        await websocket.send_text("{}")
        async for text in websocket.iter_text():
            for member in table:
                await member.send_text(text)
        table.remove(websocket)

    tune_interpreter()
    # The class that ours extends: the relay would pay for our additions and use none of them.
    settings = UVICORN_SETTINGS | {"ws": "websockets-sansio"}
    uvicorn.run(app, host="127.0.0.1", port=port, **settings)
