"""Getting back in: a forgotten password, and another device."""

from fastapi import APIRouter, Request, Response

from tirada.language import Refusal, phrase
from tirada.server.accounts.return_links import BY_MAIL, BY_OWNER, DEVICE
from tirada.server.common import paths
from tirada.server.http.requests import address_of, link_to, services_of
from tirada.server.outside.mail import EMAIL
from tirada.server.page.access import LoggedIn, Once, Typed
from tirada.server.page.responses import page, refused
from tirada.server.page.routes.accounts.login import admit

router = APIRouter()


@router.get("/forgot")
async def forgot(request: Request) -> Response:
    has_mail = EMAIL in await services_of(request).channels.ready()
    return page(request, "forgot.html", has_mail=has_mail)


@router.post("/forgot")
async def mail_link(request: Request, name: Typed = "") -> Response:
    await services_of(request).return_links.mail_to(name, address_of(request))
    return page(request, "one_tap.html", text=phrase("page.returning.mailed"), button=None)


@router.post("/people/{account_id}/link")
async def link_for(request: Request, login: LoggedIn, form: Once, account_id: str) -> Response:
    account = await services_of(request).return_links.for_account(login, account_id, form)
    about = phrase("page.returning.link_about", name=account.name)
    return page(
        request, "link.html", about=about, link=link_to(request, paths.recovery(form.secret))
    )


@router.get("/recover/{token}")
async def recovery(request: Request, token: str) -> Response:
    account = await services_of(request).return_links.account_for(token, BY_MAIL, BY_OWNER)
    return page(request, "recover.html", name=account.name)


@router.post("/recover/{token}")
async def recover(request: Request, token: str, form: Once, password: Typed = "") -> Response:
    links = services_of(request).return_links
    try:
        await links.recover(token, password, form)
    except Refusal as refusal:
        account = await links.account_for(token, BY_MAIL, BY_OWNER)
        return refused(request, "recover.html", refusal, name=account.name)
    return await admit(request, form.secret, "/")


@router.post("/account/device")
async def link_for_device(request: Request, login: LoggedIn, form: Once) -> Response:
    await services_of(request).return_links.for_device(login, form)
    link = link_to(request, paths.new_device(form.secret))
    return page(request, "link.html", about=phrase("page.returning.device_about"), link=link)


@router.get("/device/{token}")
async def device(request: Request, token: str) -> Response:
    account = await services_of(request).return_links.account_for(token, DEVICE)
    text = phrase("page.returning.device_question", name=account.name)
    return page(request, "one_tap.html", text=text, button=phrase("page.login.submit"))


@router.post("/device/{token}")
async def add_device(request: Request, token: str, form: Once) -> Response:
    await services_of(request).return_links.add_device(token, form)
    return await admit(request, form.secret, "/")
