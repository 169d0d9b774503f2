"""The pages that delete an account: one's own or, for the server's owner, another's."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from tirada.language import Refusal
from tirada.server.accounts.logins import require_session
from tirada.server.common.refusals import status_of
from tirada.server.erasure.account_removal import Wishes
from tirada.server.http.requests import address_of, services_of
from tirada.server.page.access import LoggedIn, Typed
from tirada.server.page.responses import page, redirect
from tirada.server.page.routes.accounts.login import farewell
from tirada.store.people.accounts import Account
from tirada.store.people.past_seats import NO_HEIR

_HEIR = "heir:"  # and a table's id

router = APIRouter()


async def _wishes(request: Request, posts: Annotated[Literal["keep", "erase"], Form()]) -> Wishes:
    fields = (await request.form()).items()
    heirs = {key.removeprefix(_HEIR): str(it) for key, it in fields if key.startswith(_HEIR)}
    return Wishes(posts == "erase", heirs)


Wished = Annotated[Wishes, Depends(_wishes)]


async def _form(
    request: Request, leaver: Account, wishes: Wishes | None = None, refusal: Refusal | None = None
) -> Response:
    return page(
        request,
        "delete_account.html",
        status_of(refusal) if refusal else 200,
        problem=refusal and refusal.phrase,
        leaver=leaver,
        wishes=wishes or Wishes(erase_posts=False, heirs={}),
        bequests=await services_of(request).account_removal.bequests(leaver),
        heir_field=_HEIR,
        no_heir=NO_HEIR,
    )


@router.get("/account/delete")
async def own_form(request: Request, login: LoggedIn) -> Response:
    require_session(login)
    return await _form(request, login.account)


@router.post("/account/delete")
async def delete_own(
    request: Request, login: LoggedIn, wishes: Wished, password: Typed = ""
) -> Response:
    require_session(login)
    response = await farewell(request, "/login?deleted=true")
    removal = services_of(request).account_removal
    try:
        await removal.remove_own(login, password, address_of(request), wishes)
    except Refusal as refusal:
        return await _form(request, login.account, wishes, refusal)
    return response


@router.get("/people/{account_id}/delete")
async def others_form(request: Request, login: LoggedIn, account_id: str) -> Response:
    leaver = await services_of(request).account_removal.other_account(login, account_id)
    return await _form(request, leaver)


@router.post("/people/{account_id}/delete")
async def delete_other(
    request: Request, login: LoggedIn, account_id: str, wishes: Wished, name: Typed = ""
) -> Response:
    removal = services_of(request).account_removal
    leaver = await removal.other_account(login, account_id)
    try:
        await removal.remove_other(login, account_id, name, wishes)
    except Refusal as refusal:
        return await _form(request, leaver, wishes, refusal)
    return redirect("/people")
