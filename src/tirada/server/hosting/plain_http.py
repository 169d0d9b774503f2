"""Port 80 of a server with its own certificate: the authority's challenges, and redirects."""

import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import Thread
from urllib.parse import quote

import uvicorn
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send


@contextmanager
def answering(listener: socket.socket, origin: str, proofs: Mapping[str, str]) -> Iterator[None]:
    """`proofs` holds, by path, what the authority is about to ask for."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if proof := proofs.get(scope["path"]):
            response: Response = PlainTextResponse(proof)
        else:
            path, query = quote(scope["path"].removeprefix("/")), scope["query_string"]
            address = f"{origin}/{path}{'?' if query else ''}{query.decode('latin-1')}"
            response = RedirectResponse(address, 301)
        await response(scope, receive, send)

    server = uvicorn.Server(
        uvicorn.Config(
            app,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
    )
    thread = Thread(target=server.run, args=[[listener]], name="tirada-http", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
