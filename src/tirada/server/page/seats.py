"""A table's invitation links, leaving it and deleting it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tirada.language import Refusal
from tirada.server import paths
from tirada.server.page.access import Once, Typed, Visiting
from tirada.server.page.responses import redirect, scene_of, table_page
from tirada.server.visits import Visit
from tirada.server.web import link_to, services_of
from tirada.table.characters import membership
from tirada.table.model.records import Member, Role

router = APIRouter(prefix="/t/{table_id}")


@router.get("/invitations")
async def invitations(request: Request, visit: Visiting) -> Response:
    links = [
        (each, link_to(request, paths.invitation(each.token)))
        for each in await services_of(request).invitations.of_table(visit)
    ]
    members = visit.state.all(Member)
    return table_page(request, visit, "invitations.html", links=links, members=members)


@router.post("/invitations")
async def invite(
    request: Request, visit: Visiting, form: Once, role: Annotated[Role, Form()]
) -> Response:
    await services_of(request).invitations.create(visit, role, form)
    return redirect(paths.table(visit.table_id, scene_of(request), "/invitations"))


@router.post("/invitations/revoke")
async def revoke(request: Request, visit: Visiting, token: Typed = "") -> Response:
    await services_of(request).invitations.revoke(visit, token)
    return redirect(paths.table(visit.table_id, scene_of(request), "/invitations"))


def _is_last_gm(visit: Visit) -> bool:
    return membership.is_last_gm(visit.state.all(Member), visit.member)


@router.get("/leave")
async def handover_form(request: Request, visit: Visiting) -> Response:
    """For the last GM, who must first find the table another."""
    visit.require_gm()
    if not _is_last_gm(visit):
        return redirect(paths.table(visit.table_id, scene_of(request)))
    heirs = await services_of(request).tables.heirs(visit)
    return table_page(request, visit, "leave.html", heirs=heirs)


@router.post("/leave")
async def leave(request: Request, visit: Visiting, heir: Typed = "") -> Response:
    if not _is_last_gm(visit):
        await visit.leave()
    elif any(each.id == heir for each in await services_of(request).tables.heirs(visit)):
        await visit.leave(heir)
    else:
        return redirect(paths.table(visit.table_id, scene_of(request), "/leave"))
    return redirect("/")


@router.get("/delete")
async def deletion_form(request: Request, visit: Visiting) -> Response:
    visit.require_gm()
    return table_page(request, visit, "delete.html")


@router.post("/delete")
async def delete(request: Request, visit: Visiting, name: Typed = "") -> Response:
    visit.require_gm()
    try:
        await services_of(request).tables.delete(visit, name)
    except Refusal as refusal:
        return table_page(request, visit, "delete.html", refusal)
    return redirect("/")
