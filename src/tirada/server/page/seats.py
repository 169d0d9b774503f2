"""A table's invitation links, leaving it and deleting it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tirada.language import Refusal
from tirada.server import paths
from tirada.server.page.access import Typed, Visiting, about
from tirada.server.page.responses import page, redirect, refused
from tirada.server.web import link_to, services_of
from tirada.table.records import Member, Role

router = APIRouter(prefix="/t/{table_id}")


@router.get("/invitations")
async def invitations(request: Request, visit: Visiting) -> Response:
    links = [
        (each, link_to(request, paths.invitation(each.token)))
        for each in await services_of(request).invitations.of_table(visit)
    ]
    members = visit.state.all(Member)
    return page(request, "invitations.html", 200, links=links, members=members, **about(visit))


@router.post("/invitations")
async def invite(request: Request, visit: Visiting, role: Annotated[Role, Form()]) -> Response:
    await services_of(request).invitations.create(visit, role)
    return redirect(f"{paths.table(visit.table_id)}/invitations")


@router.post("/invitations/revoke")
async def revoke(request: Request, visit: Visiting, token: Typed = "") -> Response:
    await services_of(request).invitations.revoke(visit, token)
    return redirect(f"{paths.table(visit.table_id)}/invitations")


@router.post("/leave")
async def leave(visit: Visiting) -> Response:
    await visit.leave()
    return redirect("/")


@router.get("/delete")
async def deletion_form(request: Request, visit: Visiting) -> Response:
    visit.require_gm()
    return page(request, "delete.html", 200, **about(visit))


@router.post("/delete")
async def delete(request: Request, visit: Visiting, name: Typed = "") -> Response:
    visit.require_gm()
    try:
        await services_of(request).tables.delete(visit, name)
    except Refusal as refusal:
        return refused(request, "delete.html", refusal, **about(visit))
    return redirect("/")
