"""The library's way in, with a look at it before it is saved, and its way out."""

import json
from functools import partial

from fastapi import APIRouter, Request, Response

from tirada.formats import library
from tirada.language import Refusal, phrase, say
from tirada.server.common import paths
from tirada.server.common.refusals import NotLoggedIn
from tirada.server.common.sources import sources
from tirada.server.http import guards
from tirada.server.http.downloads import attachment
from tirada.server.http.requests import language_of
from tirada.server.live.member_session import MemberSession
from tirada.server.page.access import Visiting
from tirada.server.page.imports import echoed, in_turn, pasted_or_chosen
from tirada.server.page.responses import redirect, scene_of, table_page
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch

router = APIRouter(prefix="/t/{table_id}")


@router.get("/library.json")
async def export(request: Request, session: Visiting) -> Response:
    found = await in_turn(session, library.export, _view(session, ""))
    headers = attachment(say(phrase("library.title"), language_of(request)), "json")
    document = json.dumps(found, ensure_ascii=False, indent=1)
    return Response(f"{document}\n", headers=headers, media_type="application/json")


@router.get("/library")
async def blank_form(request: Request, session: Visiting) -> Response:
    _view(session, scene_of(request))
    return _form(request, session)


@router.post("/library")
async def look_or_save(request: Request, session: Visiting) -> Response:
    """Saving sends back what was understood, which is read afresh and kept whole or not at all."""
    scene, text = scene_of(request), ""
    _view(session, scene)
    try:
        async with request.form(max_files=1, max_part_size=guards.MOST_FORM_BYTES) as form:
            is_saving, text = "save" in form, str(form.get("text", ""))
            data = await pasted_or_chosen(form)
        contents, view = await in_turn(session, library.opened, data), _view(session, scene)
        found = await session.try_file(
            partial(library.rehearse_at, member=view.member, scene=scene, data=contents)
        )
        if not is_saving:
            return _form(request, session, text, found)
        if found.omissions:
            return _form(request, session, "", found, Refusal("library_file.changed"))
        await session.record(
            lambda state: library.save(
                dispatch.view_of(state, session.member, scene), found, sources()
            )
        )
    except guards.BodyTooLarge as error:
        return _form(request, session, refusal=error.refusal)
    except NotLoggedIn:
        raise
    except Refusal as refusal:
        return _form(request, session, text, refusal=refusal)
    return redirect(paths.table(session.table_id, scene))


def _view(session: MemberSession, scene: str) -> View:
    session.require_gm()
    return dispatch.view_of(session.state, session.member, scene)


def _form(
    request: Request,
    session: MemberSession,
    text: str = "",
    found: library.Import | None = None,
    refusal: Refusal | None = None,
) -> Response:
    session.require_gm()
    return table_page(request, session, "library.html", refusal, text=echoed(text), found=found)
