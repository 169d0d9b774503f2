"""One's own account: name, language, look, password, API tokens and data."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from tirada.language import Language, Refusal, phrase
from tirada.server.common.refusals import status_of
from tirada.server.http.downloads import Download, attachment
from tirada.server.http.requests import address_of, services_of
from tirada.server.page.access import LoggedIn, Once, Typed
from tirada.server.page.responses import THEME_COOKIE, THEMES, page, redirect
from tirada.server.tables import renaming
from tirada.store.people.credentials import Login

_YEAR = 365 * 86_400

router = APIRouter()


async def _account_page(
    request: Request, login: Login, status: int = 200, **news: object
) -> Response:
    tokens = await services_of(request).accounts.tokens(login)
    context = {"tokens": tokens, "new_token": None, "done": None} | news
    return page(request, "account.html", status, **context)


@router.get("/account")
async def account(
    request: Request, login: LoggedIn, changed: Literal["name", "password"] | None = None
) -> Response:
    return await _account_page(
        request, login, done=changed and phrase("page.account.changed." + changed)
    )


@router.post("/account/name")
async def rename(request: Request, login: LoggedIn, name: Typed = "") -> Response:
    services = services_of(request)
    try:
        await renaming.rename(services.database, services.tables, login, name)
    except Refusal as refusal:
        return await _account_page(request, login, status_of(refusal), problem=refusal.phrase)
    return redirect("/account?changed=name")


@router.get("/account/data")
async def own_data(request: Request, login: LoggedIn) -> Response:
    chunks = await services_of(request).own_data.export(login)
    headers = attachment(f"Tirada {login.account.name}", "zip")
    return Download(chunks, media_type="application/zip", headers=headers)


@router.post("/account/preferences")
async def set_preferences(
    request: Request,
    login: LoggedIn,
    language: Annotated[Language | None, Form()] = None,
    theme: Typed = "",
    next: Typed = "/account",
) -> Response:
    """The language goes with the account, and the theme with the device."""
    response = redirect(next)
    if language:
        await services_of(request).accounts.set_language(login, language)
    if theme in THEMES:
        response.set_cookie(THEME_COOKIE, theme, max_age=_YEAR, httponly=True, samesite="lax")
    return response


@router.post("/account/password")
async def change_password(
    request: Request, login: LoggedIn, form: Once, old: Typed = "", new: Typed = ""
) -> Response:
    accounts = services_of(request).accounts
    try:
        await accounts.change_password(login, old, new, address_of(request), form)
    except Refusal as refusal:
        return await _account_page(request, login, status_of(refusal), problem=refusal.phrase)
    return redirect("/account?changed=password")


@router.post("/account/tokens")
async def create_token(
    request: Request, login: LoggedIn, form: Once, label: Typed = ""
) -> Response:
    try:
        secret = await services_of(request).accounts.create_token(login, label, form)
    except Refusal as refusal:
        return await _account_page(request, login, status_of(refusal), problem=refusal.phrase)
    return await _account_page(request, login, new_token=secret)


@router.post("/account/tokens/revoke")
async def revoke_token(request: Request, login: LoggedIn, token: Typed = "") -> Response:
    await services_of(request).accounts.revoke_token(login, token)
    return redirect("/account")
