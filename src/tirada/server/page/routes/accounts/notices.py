"""Where and when one is told of things, and the owner's set-up of mail and bots."""

from datetime import time
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from tirada.language import Label, Refusal, phrase
from tirada.server.accounts.logins import require_owner, require_session
from tirada.server.common import paths
from tirada.server.common.refusals import status_of
from tirada.server.http.requests import address_of, link_to, login_of, services_of
from tirada.server.notices.choices import KINDS, Choices, time_zones
from tirada.server.outside.mail import MailServer
from tirada.server.page.access import LoggedIn, Typed
from tirada.server.page.responses import page, redirect
from tirada.store.db import bots
from tirada.store.people import contacts
from tirada.store.people.credentials import Login

router = APIRouter()

Done = Literal["saved", "tested", "mailed", "removed"] | None
Hour = Annotated[time | None, Form()]
Several = Annotated[list[str] | None, Form()]


async def notices_page(
    request: Request,
    login: Login,
    done: Done = None,
    refusal: Refusal | None = None,
    codes: dict[str, str] | None = None,
) -> Response:
    require_session(login)
    services, id = services_of(request), login.account.id
    return page(
        request,
        "notices.html",
        status_of(refusal) if refusal else 200,
        problem=refusal and refusal.phrase,
        done=done and phrase(f"page.notices.done.{done}"),
        ready=await services.channels.ready(),
        reachable=dict.fromkeys(each.channel for each in await services.channels.destinations(id)),
        addresses=await services.database.read(contacts.of_account, id),
        choices=await services.channels.choices_of(id),
        bots=await services.bot_setup.working(),
        codes=codes or {},
        kinds=KINDS,
        zones=time_zones(),
    )


@router.get(paths.NOTICES)
async def notices(request: Request, login: LoggedIn, done: Done = None) -> Response:
    return await notices_page(request, login, done)


@router.post(paths.NOTICES)
async def choose(
    request: Request,
    login: LoggedIn,
    channel: Several = None,
    wanted: Several = None,
    zone: Typed = "UTC",
    quiet_from: Hour = None,
    quiet_to: Hour = None,
    digest_at: Hour = None,
) -> Response:
    channels = services_of(request).channels
    kinds = {
        name: tuple(kind for kind in KINDS if f"{name} {kind}" in (wanted or ()))
        for name in await channels.ready()
        if name in (channel or ())
    }
    try:
        if (quiet_from is None) != (quiet_to is None) or quiet_from == quiet_to is not None:
            raise Refusal("notices.bad_quiet_hours")
        quiet = None if quiet_from is None or quiet_to is None else (quiet_from, quiet_to)
        digest_at = Choices().digest_at if digest_at is None else digest_at
        await channels.choose(login, Choices(kinds, zone, quiet, digest_at))
    except Refusal as refusal:
        return await notices_page(request, login, refusal=refusal)
    return redirect(f"{paths.NOTICES}?done=saved")


@router.post(f"{paths.NOTICES}/test")
async def send_test(request: Request, login: LoggedIn, channel: Typed = "") -> Response:
    try:
        await services_of(request).channels.send_test(login, channel)
    except Refusal as refusal:
        return await notices_page(request, login, refusal=refusal)
    return redirect(f"{paths.NOTICES}?done=tested")


@router.post(f"{paths.NOTICES}/email")
async def give_address(
    request: Request, login: LoggedIn, address: Typed = "", password: Typed = ""
) -> Response:
    setup = services_of(request).mail_setup
    try:
        await setup.propose_address(login, address, password, address_of(request))
    except Refusal as refusal:
        return await notices_page(request, login, refusal=refusal)
    return redirect(f"{paths.NOTICES}?done=mailed")


@router.post(f"{paths.NOTICES}/code")
async def code_for_bot(request: Request, login: LoggedIn, channel: Typed = "") -> Response:
    code = await services_of(request).bot_setup.account_code(login, channel)
    return await notices_page(request, login, codes={channel: code})


@router.post(f"{paths.NOTICES}/remove")
async def remove_address(request: Request, login: LoggedIn, channel: Typed = "") -> Response:
    await services_of(request).channels.forget(login, channel)
    return redirect(f"{paths.NOTICES}?done=removed")


@router.post("/account/push", status_code=204)
async def subscribe(
    request: Request, login: LoggedIn, endpoint: Typed = "", p256dh: Typed = "", auth: Typed = ""
) -> None:
    origin = request.headers.get("origin")
    await services_of(request).push.subscribe(login, endpoint, p256dh, auth, origin)


@router.delete("/account/push", status_code=204)
async def unsubscribe(request: Request, login: LoggedIn) -> None:
    await services_of(request).push.unsubscribe(login)


@router.get("/confirm/{token}")
async def confirmation(request: Request, token: str) -> Response:
    name, address = await services_of(request).mail_setup.address_to_confirm(token)
    return await _one_tap(request, "confirm", name=name, address=address)


@router.post("/confirm/{token}")
async def confirm(request: Request, token: str) -> Response:
    await services_of(request).mail_setup.confirm_address(token)
    return await _one_tap(request, "confirmed")


@router.get("/unsubscribe/{token}")
async def unsubscribing(request: Request, token: str) -> Response:
    _, channel = services_of(request).channels.stopped_by(token)
    return await _one_tap(request, "stop", channel=phrase(f"notices.channel.{channel}"))


@router.post("/unsubscribe/{token}")
async def stop(request: Request, token: str) -> Response:
    await services_of(request).channels.stop(token)
    return await _one_tap(request, "stopped")


async def _one_tap(request: Request, key: str, **details: Label) -> Response:
    """Opening a link changes nothing, since mail filters open them too."""
    await login_of(request)
    button = phrase(f"page.notices.{key}_button") if request.method == "GET" else None
    return page(
        request, "one_tap.html", text=phrase(f"page.notices.{key}", **details), button=button
    )


async def _server_page(
    request: Request,
    login: Login,
    done: Done = None,
    refusal: Refusal | None = None,
    typed: MailServer | None = None,
) -> Response:
    services = services_of(request)
    saved = await services.mail_setup.server(login)
    return page(
        request,
        "server.html",
        status_of(refusal) if refusal else 200,
        problem=refusal and refusal.phrase,
        done=done and phrase(f"page.notices.done.{done}"),
        services=bots.SERVICES,
        bots=await services.bot_setup.bots(),
        is_saved=saved is not None,
        mail=typed or saved or MailServer("", 587, "starttls", "", link_to(request, "")),
        has_public_url=services.options.public_url is not None,
    )


@router.get("/server")
async def server(request: Request, login: LoggedIn, done: Done = None) -> Response:
    return await _server_page(request, login, done)


@router.post("/server/mail")
async def set_mail(
    request: Request,
    login: LoggedIn,
    host: Typed = "",
    port: Annotated[int, Form()] = 587,
    security: Annotated[Literal["starttls", "tls", "none"], Form()] = "starttls",
    sender: Typed = "",
    site: Typed = "",
    user: Typed = "",
    password: Typed = "",
    remove: Annotated[bool, Form()] = False,
) -> Response:
    typed = MailServer(host, port, security, sender, site, user, password)
    try:
        await services_of(request).mail_setup.set_server(login, None if remove else typed)
    except Refusal as refusal:
        return await _server_page(request, login, refusal=refusal, typed=typed)
    return redirect(f"/server?done={'removed' if remove else 'saved'}")


@router.post("/server/mail/test")
async def test_mail(request: Request, login: LoggedIn, address: Typed = "") -> Response:
    try:
        await services_of(request).mail_setup.send_test(login, address)
    except Refusal as refusal:
        return await _server_page(request, login, refusal=refusal)
    return redirect("/server?done=tested")


@router.post("/server/bots")
async def set_bot(
    request: Request,
    login: LoggedIn,
    service: Typed = "",
    token: Typed = "",
    remove: Annotated[bool, Form()] = False,
) -> Response:
    setup = services_of(request).bot_setup
    try:
        if remove:
            await setup.remove(login, service)
        else:
            await setup.save(login, service, token, link_to(request, ""))
    except Refusal as refusal:
        return await _server_page(request, login, refusal=refusal)
    return redirect("/server?done=removed" if remove else f"/server#{service}")


@router.post("/server/bots/test")
async def test_bot(request: Request, login: LoggedIn, service: Typed = "") -> Response:
    require_owner(login)
    services = services_of(request)
    try:
        if service not in await services.database.read(contacts.of_account, login.account.id):
            raise Refusal("bots.link_first")
        await services.channels.send_test(login, service)
    except Refusal as refusal:
        return await _server_page(request, login, refusal=refusal)
    return redirect("/server?done=tested")
