"""What a route needs to know of its request: who asks, from where, in which language."""

import re

from starlette.requests import HTTPConnection
from starlette.responses import Response

from tirada.language import Language
from tirada.server.common.refusals import NotLoggedIn
from tirada.server.services import Services
from tirada.store.people.credentials import SESSION_DAYS, Login

SESSION_COOKIE = "tirada_session"
# Browsers share a cookie among all the ports of a host, so it holds a secret for each server there.
_MOST_SESSIONS = 5


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


async def login_of(connection: HTTPConnection) -> Login | None:
    """By a bearer token if the request has one, and otherwise by its cookie."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    login = None
    for secret in [token.strip()] if scheme.lower() == "bearer" else _sessions(connection):
        if login := await services_of(connection).accounts.login_for(secret):
            break
    connection.scope["tirada.login"] = login
    return login


async def require_login(connection: HTTPConnection) -> Login:
    login = await login_of(connection)
    if login is None:
        raise NotLoggedIn("account.log_in_first")
    return login


async def require_login_still(connection: HTTPConnection) -> None:
    """A client can stretch a request for days, past the end of the login that it began with."""
    if connection.scope.get("tirada.login"):
        await require_login(connection)


def language_of(connection: HTTPConnection, login: Login | None = None) -> Language:
    """The account's, if it is given or was looked up for this request, or else the browser's."""
    if login := login or connection.scope.get("tirada.login"):
        return login.account.language
    for wish in connection.headers.get("accept-language", "").lower().split(","):
        code = wish.split(";")[0].split("-")[0].strip()
        if code in tuple(Language):
            return Language(code)
    return Language.ENGLISH


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def link_to(connection: HTTPConnection, path: str) -> str:
    """An address that works for someone else."""
    if public_url := services_of(connection).options.public_url:
        return public_url + path
    scheme = "https" if connection.url.is_secure else "http"
    return f"{scheme}://{connection.url.netloc}{path}"


async def set_session(response: Response, request: HTTPConnection, secret: str | None) -> None:
    """Replace this server's session in the browser. With no secret, remove it."""
    accounts = services_of(request).accounts
    kept = [secret] if secret else []
    kept += [other for other in _sessions(request) if not await accounts.login_for(other)]
    # Lax rather than Strict, or a link from a chat app would open logged out.
    response.set_cookie(
        SESSION_COOKIE,
        ".".join(kept[:_MOST_SESSIONS]),
        max_age=SESSION_DAYS * 86_400 if kept else 0,
        httponly=True,
        samesite="lax",
        secure=_is_over_https(request),
    )


def _is_over_https(request: HTTPConnection) -> bool:
    """A browser names the page that sent a form, which tells even if a proxy does not."""
    return request.url.is_secure or request.headers.get("origin", "").startswith("https:")


def _sessions(connection: HTTPConnection) -> list[str]:
    secrets = re.findall(r"[\w-]+", connection.cookies.get(SESSION_COOKIE, ""), re.ASCII)
    return secrets[:_MOST_SESSIONS]
