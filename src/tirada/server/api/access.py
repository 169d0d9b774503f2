"""What every route of the API begins with: who asks, and their seat at the table."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from tirada.server.visits import Visit
from tirada.server.web import require_login, services_of
from tirada.store.credentials import Login

_described_in_openapi = Depends(HTTPBearer(auto_error=False, scheme_name="token"))


async def _login(request: Request, _: Annotated[object, _described_in_openapi]) -> Login:
    return await require_login(request)


Asker = Annotated[Login, Depends(_login)]


async def _visit(request: Request, table: str, login: Asker) -> Visit:
    return await services_of(request).tables.visit(login, table)


Seat = Annotated[Visit, Depends(_visit)]
