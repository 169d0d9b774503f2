"""The owner's page: the accounts, and who may create tables."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tirada.server.http.requests import services_of
from tirada.server.page.access import LoggedIn, Typed
from tirada.server.page.responses import page, redirect

router = APIRouter()


@router.get("/people")
async def people(request: Request, login: LoggedIn) -> Response:
    accounts = services_of(request).accounts
    everyone, is_open = await accounts.everyone(login), await accounts.everyone_may_create()
    return page(request, "people.html", everyone=everyone, is_open=is_open)


@router.post("/people")
async def let_create(
    request: Request, login: LoggedIn, allowed: Annotated[bool, Form()], account: Typed = ""
) -> Response:
    accounts = services_of(request).accounts
    if account:
        await accounts.let_create(login, account, allowed)
    else:
        await accounts.let_everyone_create(login, allowed)
    return redirect("/people")
