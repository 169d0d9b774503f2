"""The ways in and out: the owner's link, invitations, logging in and logging out."""

from fastapi import APIRouter, Request, Response

from tirada.language import Refusal
from tirada.server import paths
from tirada.server.page.access import Typed
from tirada.server.page.responses import page, redirect, refused
from tirada.server.refusals import Forbidden, NotFound
from tirada.server.web import address_of, language_of, login_of, services_of, set_session
from tirada.table.records import Role

router = APIRouter()


async def _admit(request: Request, secret: str, path: str) -> Response:
    response = redirect(path)
    await set_session(response, request, secret)
    return response


@router.get("/setup/{token}")
async def owner_form(request: Request, token: str) -> Response:
    if not await services_of(request).accounts.owner_link_is_open(token):
        raise NotFound("account.owner_link_used")
    return page(request, "setup.html", name="")


@router.post("/setup/{token}")
async def claim(request: Request, token: str, name: Typed = "", password: Typed = "") -> Response:
    accounts = services_of(request).accounts
    try:
        secret = await accounts.claim_server(token, name, password, language_of(request))
    except Refusal as refusal:
        return refused(request, "setup.html", refusal, name=name)
    return await _admit(request, secret, "/")


@router.get("/login")
async def login_form(request: Request, next: str = "/") -> Response:
    return redirect(next) if await login_of(request) else page(request, "login.html", name="")


@router.post("/login")
async def log_in(
    request: Request, next: str = "/", name: Typed = "", password: Typed = ""
) -> Response:
    try:
        secret = await services_of(request).accounts.log_in(name, password, address_of(request))
    except Refusal as refusal:
        return refused(request, "login.html", refusal, name=name)
    return await _admit(request, secret, next)


@router.post("/logout")
async def log_out(request: Request) -> Response:
    response = redirect("/login")
    await set_session(response, request, None)  # first, while this server still knows its own
    if login := await login_of(request):
        await services_of(request).accounts.log_out(login)
    # Drafts and the service worker would otherwise be left for whoever uses this browser next.
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


@router.get("/join/{token}")
async def invitation(request: Request, token: str) -> Response:
    services, login = services_of(request), await login_of(request)
    welcome = await services.invitations.welcome(token)
    table_id = welcome.invitation.table_id
    mine = await services.tables.overview(login) if login else ()
    if seat := next((each for each in mine if each.id == table_id), None):
        if welcome.invitation.role is Role.GM and seat.role is not Role.GM:
            raise Forbidden("invitation.other_seat")
        return redirect(paths.table(table_id))
    name = welcome.seat_name or (login.account.name if login else "")
    return page(request, "join.html", game=welcome.game, welcome=welcome, name=name)


@router.post("/join/{token}")
async def join(request: Request, token: str, name: Typed = "", password: Typed = "") -> Response:
    invitations, login = services_of(request).invitations, await login_of(request)
    welcome = await invitations.welcome(token)
    language, address = language_of(request), address_of(request)
    try:
        if login:
            return redirect(paths.table(await invitations.accept(token, login, name)))
        if welcome.invitation.for_guests:
            secret, table_id = await invitations.enter_as_guest(token, language, address)
        else:
            secret, table_id = await invitations.sign_up(token, name, password, language, address)
    except Refusal as refusal:
        return refused(request, "join.html", refusal, game=welcome.game, welcome=welcome, name=name)
    return await _admit(request, secret, paths.table(table_id))
