"""A table's invitation links, leaving it and deleting it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.http.requests import link_to, services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.page.access import Once, Typed, Visiting
from tirada.server.page.responses import redirect, scene_of, table_page
from tirada.table.characters import membership
from tirada.table.model.records import Member, Role

router = APIRouter(prefix="/t/{table_id}")


@router.get("/invitations")
async def invitations(request: Request, session: Visiting) -> Response:
    links = [
        (each, link_to(request, paths.invitation(each.token)))
        for each in await services_of(request).invitations.of_table(session)
    ]
    members, way_back = session.state.all(Member), link_to(request, paths.table(session.table_id))
    return table_page(
        request, session, "invitations.html", links=links, members=members, way_back=way_back
    )


@router.post("/invitations")
async def invite(
    request: Request, session: Visiting, form: Once, role: Annotated[Role, Form()]
) -> Response:
    await services_of(request).invitations.create(session, role, form)
    return redirect(paths.table(session.table_id, scene_of(request), "/invitations"))


@router.post("/invitations/revoke")
async def revoke(request: Request, session: Visiting, token: Typed = "") -> Response:
    await services_of(request).invitations.revoke(session, token)
    return redirect(paths.table(session.table_id, scene_of(request), "/invitations"))


def _is_last_gm(session: MemberSession) -> bool:
    return membership.is_last_gm(session.state.all(Member), session.member)


@router.get("/leave")
async def handover_form(request: Request, session: Visiting) -> Response:
    """For the last GM, who must first find the table another."""
    session.require_gm()
    if not _is_last_gm(session):
        return redirect(paths.table(session.table_id, scene_of(request)))
    heirs = await services_of(request).tables.heirs(session)
    return table_page(request, session, "leave.html", heirs=heirs)


@router.post("/leave")
async def leave(request: Request, session: Visiting, heir: Typed = "") -> Response:
    if not _is_last_gm(session):
        await session.leave()
    elif any(each.id == heir for each in await services_of(request).tables.heirs(session)):
        await session.leave(heir)
    else:
        return redirect(paths.table(session.table_id, scene_of(request), "/leave"))
    return redirect("/")


@router.get("/delete")
async def deletion_form(request: Request, session: Visiting) -> Response:
    session.require_gm()
    return table_page(request, session, "delete.html")


@router.post("/delete")
async def delete(request: Request, session: Visiting, name: Typed = "") -> Response:
    session.require_gm()
    try:
        await services_of(request).tables.delete(session, name)
    except Refusal as refusal:
        return table_page(request, session, "delete.html", refusal)
    return redirect("/")
