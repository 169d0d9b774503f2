"""The HTTP API, for bots and for the page's own uploads and downloads."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from tirada.language import Refusal
from tirada.server.api import files, pages, play, reference
from tirada.server.api.shapes import Problem
from tirada.server.common import paths
from tirada.server.common.refusals import NotFound
from tirada.server.http.guards import BodyTooLarge, refusal_response


def install(app: FastAPI) -> None:
    """An application of its own, so that its errors are JSON whatever the page does with its."""
    api = FastAPI(
        title="Tirada API",
        version="1",
        description="Make a token on your account page, and send it as a bearer token.",
        servers=[{"url": paths.API}],
        responses={"4XX": {"model": Problem, "description": "Refused. Nothing was changed."}},
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,
        redoc_url=None,
    )
    api.state = app.state
    for router in (play.router, files.router, pages.router, reference.router):
        api.include_router(router)
    for kind in (Refusal, RequestValidationError, HTTPException, ClientDisconnect):
        api.add_exception_handler(kind, _refuse)
    app.mount(paths.API, api)


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            refusal = error
        case BodyTooLarge():
            refusal = error.refusal
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            refusal = Refusal("server.bad_request", cause=f"{where}: {first['msg']}"[:200])
        case HTTPException(status_code=404 | 405):
            refusal = NotFound("server.no_such_route")
        case _:
            refusal = Refusal("server.bad_request", cause=str(error))
    return refusal_response(request, refusal)
