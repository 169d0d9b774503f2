"""The ASGI application: the API and the page, behind the guards."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.middleware.gzip import GZipMiddleware

from tirada.server import api, page
from tirada.server.common.options import Options
from tirada.server.http.guards import BodyTooLarge, Guards, refusal_response
from tirada.server.http.requests import services_of
from tirada.server.services import running_services
from tirada.store import StorageFailed
from tirada.store.people import accounts


def create_app(options: Options) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with running_services(options) as app.state.services:
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_api_route("/healthz", _health, methods=["GET", "HEAD"], include_in_schema=False)
    app.exception_handler(BodyTooLarge)(_refuse_body)
    api.install(app)
    page.install(app)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(Guards, options=options)
    return app


def app_for_worker() -> FastAPI:
    """For each of uvicorn's processes, with the options that they were handed."""
    app = create_app(Options.from_environment())
    tune_interpreter()
    return app


def tune_interpreter() -> None:
    # Full collections would otherwise walk every imported module, with all tables waiting.
    gc.collect()
    gc.freeze()
    # A post allocates much and leaves no cycles, so collect less often.
    gc.set_threshold(100_000, 10, 10)
    # The writer needs the interpreter between statements, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)


async def _health(request: Request) -> Response:
    services = services_of(request)
    try:
        await services.database.read(accounts.has_owner)
    except StorageFailed:
        return PlainTextResponse("the database does not answer", 503)
    if not services.peers.are_heard:
        return PlainTextResponse("the other servers cannot be heard", 503)
    return PlainTextResponse("ok")


async def _refuse_body(request: Request, error: BodyTooLarge) -> Response:
    return refusal_response(request, error.refusal)
