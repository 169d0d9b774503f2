"""The channels and groups that a table's scenes are linked to."""

from fastapi import APIRouter, Request, Response

from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.http.requests import services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.notices.scene_links import linkable
from tirada.server.page.access import Typed, Visiting
from tirada.server.page.responses import redirect, scene_of, table_page
from tirada.table.secrecy import audiences

router = APIRouter(prefix="/t/{table_id}/bridges")


async def _page(
    request: Request,
    session: MemberSession,
    refusal: Refusal | None = None,
    code: tuple[str, str] | None = None,
) -> Response:
    services, state = services_of(request), session.state
    return table_page(
        request,
        session,
        "bridges.html",
        refusal,
        is_gm=session.member.is_gm,
        links=await services.scene_links.of_table(session),
        bots=await services.bot_setup.working(),
        labels={scene.id: scene.label for scene in audiences.scenes_for(state, session.member)},
        scenes=linkable(state),
        code=code,
    )


@router.get("")
async def links(request: Request, session: Visiting) -> Response:
    return await _page(request, session)


@router.post("")
async def new_code(
    request: Request, session: Visiting, service: Typed = "", linked: Typed = ""
) -> Response:
    session.require_gm()
    try:
        code = await services_of(request).scene_links.code(session, service, linked)
    except Refusal as refusal:
        return await _page(request, session, refusal)
    return await _page(request, session, code=(service, code))


@router.post("/unlink")
async def unlink(request: Request, session: Visiting, link: Typed = "") -> Response:
    await services_of(request).scene_links.unlink(session, link)
    return redirect(paths.table(session.table_id, scene_of(request), "/bridges"))
