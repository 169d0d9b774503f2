"""What every request passes through: the Origin check, body limits, security headers, the log."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.common.options import Options
from tirada.server.common.refusals import Forbidden, Stopping, TooLarge, status_of
from tirada.server.http.requests import address_of, language_of, require_login_still

MOST_BODY_BYTES = 256 * 1024
MOST_FILE_MEGABYTES = 5
MOST_FILE_BYTES = MOST_FILE_MEGABYTES * 1024 * 1024
MOST_FORM_BYTES = MOST_FILE_BYTES + MOST_BODY_BYTES
OWN_BODY_LIMIT = "tirada.own_body_limit"
"""A route that streams its body and counts the bytes itself sets this in its scope."""

_READING = "GET", "HEAD"
# A proxy adds one of the first three. A browser sends the last only over HTTPS, or to localhost.
_SIGNS_OF_HTTPS = "x-forwarded-for", "x-forwarded-proto", "forwarded", "sec-fetch-site"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # Links are secrets. `no-referrer` would also blank the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# A browser ignores these on a module, and the table's page has dozens.
_OF_A_PAGE = "Content-Security-Policy", "Cross-Origin-Opener-Policy"

logger = logging.getLogger("tirada.access")


def refusal_response(connection: HTTPConnection, refusal: Refusal) -> Response:
    language = language_of(connection)
    message, status = refusal.message(language), status_of(refusal)
    if not connection.scope["path"].startswith(f"{paths.API}/"):
        return PlainTextResponse(message, status)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    suggestions = [each._asdict() for each in refusal.suggestions(language)]
    error = {"code": refusal.phrase.key, "message": message, "suggestions": suggestions}
    return JSONResponse({"error": error}, status, headers)


class Guards:
    def __init__(self, app: ASGIApp, options: Options) -> None:
        self._app = app
        self._options = options

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._guard_request(scope, receive, send)
        elif scope["type"] == "websocket" and not self._is_from_our_page(scope):
            await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    def _is_from_our_page(self, scope: Scope) -> bool:
        """Browsers always name the page that asks. Other clients carry nobody's cookie."""
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        if origin is None:
            return headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        scheme, _, host = origin.lower().partition("://")
        downgraded = scope["scheme"] in ("https", "wss") and scheme != "https"
        if origin == self._options.public_url or (
            host == headers.get("host", "?").lower() and not downgraded
        ):
            return True
        logger.warning("Refused a request from %r to host %r", origin[:100], headers.get("host"))
        return False

    def _public_address(self, connection: HTTPConnection) -> str | None:
        """Where to send one who asks for a page over plain HTTP, when the server has HTTPS.

        A proxy need not say that it ends HTTPS, and what comes through it must not go round again.
        """
        public, scope, headers = self._options.public_url, connection.scope, connection.headers
        if (
            not (public and public.startswith("https:") and scope["scheme"] == "http")
            or scope["path"].startswith((f"{paths.API}/", "/healthz"))
            or headers.get("host", "").lower() == urlsplit(public).netloc
            or headers.get("origin") == public
            or any(name in headers for name in _SIGNS_OF_HTTPS)
        ):
            return None
        query = scope["query_string"].decode("latin-1")
        return f"{public}/{scope['path'].removeprefix('/')}{query and '?'}{query}"

    async def _guard_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection, began, answered = HTTPConnection(scope), time.monotonic(), False

        async def send_with_headers(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                headers = MutableHeaders(scope=message)
                is_module = scope["path"].startswith("/static/") and "javascript" in headers.get(
                    "content-type", ""
                )
                for name, value in _HEADERS.items():
                    if not (is_module and name in _OF_A_PAGE):
                        headers.setdefault(name, value)
                _log(connection, message["status"], began)
            await send(message)

        if address := self._public_address(connection):
            await RedirectResponse(address, 303)(scope, receive, send_with_headers)
            return
        refusal: Refusal = Forbidden("server.foreign_origin")
        if scope["method"] in _READING or self._is_from_our_page(scope):
            try:
                await self._app(scope, _limited(connection, receive), send_with_headers)
                return
            except asyncio.CancelledError:  # how a stopping server ends a long wait
                refusal = Stopping("server.stopping")
        if not answered:
            await refusal_response(connection, refusal)(scope, receive, send_with_headers)


class BodyTooLarge(HTTPException):
    """FastAPI turns any other error that it meets while reading a body into a vague 400."""

    def __init__(self, limit: int) -> None:
        super().__init__(413)
        if limit == MOST_FORM_BYTES:
            self.refusal = TooLarge("server.file_too_large", megabytes=MOST_FILE_MEGABYTES)
        else:
            self.refusal = TooLarge("server.body_too_large", kilobytes=limit // 1024)


def _limited(connection: HTTPConnection, receive: Receive) -> Receive:
    """A body must fit its limit, and end before its sender's login does."""
    has_files = connection.headers.get("content-type", "").startswith("multipart/")
    limit, received = MOST_FORM_BYTES if has_files else MOST_BODY_BYTES, 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit and OWN_BODY_LIMIT not in connection.scope:
            raise BodyTooLarge(limit)
        is_whole = message["type"] == "http.request" and not message.get("more_body")
        if is_whole and connection.scope["method"] not in _READING:
            await require_login_still(connection)
        return message

    return receive_within_limit


async def body_within(request: Request, most: int, too_large: Refusal) -> AsyncIterator[bytes]:
    """For a route that takes a file as its whole body, with a limit of its own."""
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    request.scope[OWN_BODY_LIMIT] = True
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > most:
            raise too_large
        yield chunk


def _log(connection: HTTPConnection, status: int, began: float) -> None:
    # The route's pattern and never the path, which may hold an invitation or a search.
    route = getattr(connection.scope.get("route"), "path", "-")
    if route != "/healthz" and (status >= 400 or route != "-"):
        method, milliseconds = connection.scope["method"], (time.monotonic() - began) * 1000
        logger.info(
            "%s %s %s %d %.0f ms", address_of(connection), method, route, status, milliseconds
        )
