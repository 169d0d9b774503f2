"""What routes ask for in their parameters."""

import json
import re
from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import Annotated

from fastapi import Depends, Form, Query, Request

from tirada.server.accounts.sent_forms import SentForm
from tirada.server.http.requests import require_login, services_of
from tirada.server.live.member_session import MemberSession
from tirada.store.people.credentials import Login

Typed = Annotated[str, Form()]
"""A form's field. Give it a default, since an empty one counts as missing."""


async def _sent_form(request: Request) -> SentForm:
    """Two requests are one form when all their fields are the same, its random `once` included."""
    fields = await request.form()
    if not re.fullmatch(r"[\w-]{32}", str(fields.get("once"))):
        return SentForm()
    whole = json.dumps([request.url.path, *map(str, fields.multi_items())])
    return SentForm(urlsafe_b64encode(sha256(whole.encode()).digest()[:24]).decode())


Once = Annotated[SentForm, Depends(_sent_form)]
"""For a form that holds the template's `once()`."""

LoggedIn = Annotated[Login, Depends(require_login)]


async def _session(request: Request, login: LoggedIn, table_id: str) -> MemberSession:
    return await services_of(request).tables.session_at(login, table_id)


Visiting = Annotated[MemberSession, Depends(_session)]


async def _reading(
    session: Visiting, reader: Annotated[str, Query(alias="as")] = ""
) -> MemberSession:
    return session.seen_as(reader) if reader else session


Reading = Annotated[MemberSession, Depends(_reading)]
"""A session that a GM can turn into another member's view, with `?as=`."""
