"""A table's invitation links, and leaving it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tirada.server import paths
from tirada.server.page.access import Typed, Visiting
from tirada.server.page.responses import page, redirect
from tirada.server.tables import name_of
from tirada.server.web import link_to, services_of
from tirada.table.records import Member, Role

router = APIRouter(prefix="/t/{table_id}")


@router.get("/invitations")
async def invitations(request: Request, visit: Visiting) -> Response:
    links = [
        (each, link_to(request, paths.invitation(each.token)))
        for each in await services_of(request).invitations.of_table(visit)
    ]
    return page(
        request,
        "invitations.html",
        game=visit.state.game.id,
        table_id=visit.table_id,
        table_name=name_of(visit.state),
        links=links,
        members=visit.state.all(Member),
    )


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
