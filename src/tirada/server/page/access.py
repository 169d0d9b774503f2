"""What routes ask for in their parameters."""

from typing import Annotated

from fastapi import Depends, Form, Query, Request

from tirada.server.visits import Visit
from tirada.server.web import require_login, services_of
from tirada.store.credentials import Login

Typed = Annotated[str, Form()]
"""A form's field. Give it a default, since an empty one counts as missing."""


LoggedIn = Annotated[Login, Depends(require_login)]


async def _visit(request: Request, login: LoggedIn, table_id: str) -> Visit:
    return await services_of(request).tables.visit(login, table_id)


Visiting = Annotated[Visit, Depends(_visit)]


async def _reading(visit: Visiting, reader: Annotated[str, Query(alias="as")] = "") -> Visit:
    return visit.seen_as(reader) if reader else visit


Reading = Annotated[Visit, Depends(_reading)]
"""A visit that a GM can turn into another member's view, with `?as=`."""
