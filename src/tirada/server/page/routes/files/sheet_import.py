"""A sheet's way in, with a look at it before it is saved, and its way out."""

import json

from fastapi import APIRouter, Request, Response

from tirada.formats import sheets as sheet_files
from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.common.refusals import Forbidden, NotFound, NotLoggedIn
from tirada.server.common.sources import new_id
from tirada.server.http import guards
from tirada.server.http.downloads import attachment
from tirada.server.http.requests import language_of
from tirada.server.live.member_session import MemberSession
from tirada.server.page.access import Visiting
from tirada.server.page.imports import echoed, in_turn, pasted_or_chosen
from tirada.server.page.responses import redirect, scene_of, table_page
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.model.records import Character
from tirada.table.panels.characters import sheets

router = APIRouter(prefix="/t/{table_id}")


@router.get("/sheets/{character_id}.json")
async def export(session: Visiting, character_id: str) -> Response:
    view, character = _find(session, character_id)
    if not view.knows(character):
        raise Forbidden("importing.not_yours_to_see", name=character.name)
    document = json.dumps(sheet_files.export(view, character), ensure_ascii=False, indent=2)
    headers = attachment(character.name, "json")
    return Response(f"{document}\n", headers=headers, media_type="application/json")


@router.get("/import")
async def blank_form(request: Request, session: Visiting, character: str = "") -> Response:
    return _form(request, session, _editable(session, character, scene_of(request))[1])


@router.post("/import")
async def look_or_save(request: Request, session: Visiting, character: str = "") -> Response:
    """Saving sends the previewed message as the member's own, so the table decides it afresh."""
    view, target = _editable(session, character, scene_of(request))
    text = ""
    try:
        async with request.form(max_files=1, max_part_size=guards.MOST_FORM_BYTES) as form:
            if "message" in form:
                id, message = str(form.get("id")), str(form["message"])
                await session.send(id, message, view.scene.id, is_import=True)
                return redirect(paths.table(session.table_id, scene_of(request)))
            text = str(form.get("text", ""))
            data = await pasted_or_chosen(form)
        language = language_of(request)
        found = await in_turn(session, sheet_files.rehearse, view, target, data, language)
    except guards.BodyTooLarge as error:
        return _form(request, session, target, refusal=error.refusal)
    except NotLoggedIn:
        raise
    except Refusal as refusal:
        return _form(request, session, target, text, refusal=refusal)
    return _form(request, session, target, text, found)


def _find(session: MemberSession, character_id: str, scene: str = "") -> tuple[View, Character]:
    """The character, from that scene or else from any in which this member knows of it."""
    main = dispatch.view_of(session.state, session.member, scene)
    if character := main.get(Character, character_id):
        for view in (main, *map(main.from_scene, main.scenes())):
            if view.sees(character):
                return view, character
    raise NotFound("importing.no_such_character")


def _editable(session: MemberSession, character_id: str, scene: str) -> tuple[View, Character]:
    view, character = _find(session, character_id, scene)
    if not sheets.may_edit(view, character):
        if view.controls(character):
            raise Forbidden("sheet.locked", name=character.name)
        raise Forbidden("character.not_yours")
    return view, character


def _form(
    request: Request,
    session: MemberSession,
    character: Character,
    text: str = "",
    found: sheet_files.Import | None = None,
    refusal: Refusal | None = None,
) -> Response:
    return table_page(
        request,
        session,
        "sheet_import.html",
        refusal,
        character=character,
        text=echoed(text),
        found=found,
        command_id=new_id(),
    )
