"""The ways in and out: the owner's link, invitations, logging in and logging out."""

from fastapi import APIRouter, Request, Response

from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.common.refusals import Forbidden, NotFound, NotLoggedIn
from tirada.server.http.requests import address_of, language_of, login_of, services_of, set_session
from tirada.server.page.access import Once, Typed
from tirada.server.page.responses import page, redirect, refused
from tirada.table.model.records import Role

router = APIRouter()


async def admit(request: Request, secret: str, path: str) -> Response:
    response = redirect(path)
    await set_session(response, request, secret)
    return response


async def farewell(request: Request, path: str) -> Response:
    """Before the session ends, while this server still knows its own among the browser's."""
    response = redirect(path)
    await set_session(response, request, None)
    # Drafts and the service worker would otherwise be left for whoever uses this browser next.
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


@router.get("/setup/{token}")
async def owner_form(request: Request, token: str) -> Response:
    if not await services_of(request).accounts.owner_link_is_open(token):
        raise NotFound("account.owner_link_used")
    return page(request, "setup.html", name="")


@router.post("/setup/{token}")
async def claim(
    request: Request, token: str, form: Once, name: Typed = "", password: Typed = ""
) -> Response:
    accounts = services_of(request).accounts
    try:
        secret = await accounts.claim_server(token, name, password, language_of(request), form)
    except Refusal as refusal:
        return refused(request, "setup.html", refusal, name=name)
    return await admit(request, secret, "/")


@router.get("/login")
async def login_form(request: Request, next: str = "/", deleted: bool = False) -> Response:
    if await login_of(request):
        return redirect(next)
    return page(request, "login.html", name="", deleted=deleted)


@router.post("/login")
async def log_in(
    request: Request, next: str = "/", name: Typed = "", password: Typed = ""
) -> Response:
    try:
        secret = await services_of(request).accounts.log_in(name, password, address_of(request))
    except Refusal as refusal:
        return refused(request, "login.html", refusal, name=name)
    return await admit(request, secret, next)


@router.post("/logout")
async def log_out(request: Request) -> Response:
    response = await farewell(request, "/login")
    if login := await login_of(request):
        await services_of(request).accounts.log_out(login)
    return response


async def _role_at(request: Request, table_id: str) -> Role | None:
    login = await login_of(request)
    sessions = (await services_of(request).tables.seats_of(login)).sessions if login else ()
    return next((each.member.role for each in sessions if each.table_id == table_id), None)


@router.get("/join/{token}")
async def invitation(request: Request, token: str) -> Response:
    login = await login_of(request)
    welcome = await services_of(request).invitations.welcome(token)
    table_id = welcome.invitation.table_id
    role = await _role_at(request, table_id)
    watching = role is Role.SPECTATOR and welcome.invitation.is_for_new_players
    if role and not watching:
        if welcome.invitation.role is Role.GM and role is not Role.GM:
            raise Forbidden("invitation.other_seat")
        return redirect(paths.table(table_id))
    name = welcome.seat_name or (login.account.name if login else "")
    context = {"game": welcome.game, "welcome": welcome, "name": name, "watching": watching}
    return page(request, "join.html", 200, **context)


@router.post("/join/{token}")
async def join(
    request: Request, token: str, form: Once, name: Typed = "", password: Typed = ""
) -> Response:
    invitations, login = services_of(request).invitations, await login_of(request)
    language, address = language_of(request), address_of(request)
    try:
        if login:
            return redirect(paths.table(await invitations.accept(token, login, name, form)))
        if await invitations.is_for_guests(token):
            secret, table_id = await invitations.enter_as_guest(token, language, address, form)
        else:
            signing_up = invitations.sign_up(token, name, password, language, address, form)
            secret, table_id = await signing_up
    except Refusal as refusal:
        welcome = await invitations.welcome(token)
        if not login and refusal.phrase.key in ("member.taken", "account.name_taken"):
            # A group comes back by the link that it has, to an address where it has no cookie.
            try:
                secret = await services_of(request).accounts.log_in(name, password, address)
                return await admit(request, secret, paths.invitation(token))
            except NotLoggedIn:
                pass  # it may well be a newcomer, who needs another name
            except Refusal as too_many:
                refusal = too_many
        return refused(request, "join.html", refusal, game=welcome.game, welcome=welcome, name=name)
    return await admit(request, secret, paths.table(table_id))
