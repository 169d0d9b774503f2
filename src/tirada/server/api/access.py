"""What every route of the API begins with: who asks, and their seat at the table."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from tirada.server.http.requests import require_login, services_of
from tirada.server.live.member_session import MemberSession
from tirada.store.people.credentials import Login

_described_in_openapi = Depends(HTTPBearer(auto_error=False, scheme_name="token"))


async def _login(request: Request, _: Annotated[object, _described_in_openapi]) -> Login:
    return await require_login(request)


Asker = Annotated[Login, Depends(_login)]


async def _session(request: Request, table: str, login: Asker) -> MemberSession:
    return await services_of(request).tables.session_at(login, table)


Seat = Annotated[MemberSession, Depends(_session)]
