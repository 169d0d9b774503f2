"""The GM's editor for the file that a table plays by."""

from fastapi import APIRouter, Request, Response

from tirada.games.defined import BUNDLED, DefinedGame, editing
from tirada.games.defined.file.source import text_of
from tirada.language import Refusal, say
from tirada.library import FAIR_DICE
from tirada.server.common import paths
from tirada.server.common.refusals import NotFound, NotLoggedIn
from tirada.server.common.sources import sources
from tirada.server.http import guards
from tirada.server.http.downloads import attachment
from tirada.server.http.requests import language_of
from tirada.server.live.member_session import MemberSession
from tirada.server.page.access import Visiting
from tirada.server.page.imports import in_turn, pasted_or_chosen
from tirada.server.page.responses import redirect, scene_of, table_page
from tirada.table.drafting.draft import Draft
from tirada.table.engine import dispatch
from tirada.table.model.events import Entry
from tirada.table.model.state import State
from tirada.table.system.game import game_of

router = APIRouter(prefix="/t/{table_id}")


@router.get("/game.toml")
async def download(request: Request, session: Visiting) -> Response:
    game = _game(session)
    headers = attachment(say(game.name, language_of(request)), "toml")
    return Response(game.text, headers=headers, media_type="application/toml")


@router.get("/game")
async def editor(request: Request, session: Visiting) -> Response:
    game = _game(session)
    return await _form(request, session, game.text, game.definition.version)


@router.post("/game")
async def try_or_save(request: Request, session: Visiting) -> Response:
    game = _game(session)
    text, version, roll = game.text, game.definition.version, ""
    try:
        async with request.form(max_files=1, max_part_size=guards.MOST_FORM_BYTES) as form:
            version, roll, start = (str(form.get(it, "")) for it in ("version", "roll", "start"))
            is_saving, data = "save" in form, await pasted_or_chosen(form)
        text = text_of(data) if isinstance(data, bytes) else data.replace("\r\n", "\n")
        if start in BUNDLED:
            text, roll = DefinedGame.bundled(start).text, ""
        if not is_saving:
            return await _form(request, session, text, version, roll)
        await in_turn(session, DefinedGame.of, text)  # so that the table does not wait for it
        await session.record(lambda state: _save(state, session, text, version))
    except guards.BodyTooLarge as error:
        return await _form(request, session, text, version, refusal=error.refusal)
    except NotLoggedIn:
        raise
    except Refusal as refusal:
        if refusal.phrase.key == "game_file.changed_meanwhile":
            version = _game(session).definition.version  # they have been told
        return await _form(request, session, text, version, roll, refusal)
    return redirect(paths.table(session.table_id, scene_of(request)))


def _save(state: State, session: MemberSession, text: str, version: str) -> Entry | None:
    session.require_gm()
    scene = dispatch.view_of(state, session.member).scene
    return editing.save(Draft(state, session.member, scene, sources()), text, version)


def _game(session: MemberSession) -> DefinedGame:
    session.require_gm()
    game = game_of(session.state)
    if not isinstance(game, DefinedGame):
        raise NotFound("game_file.none")
    return game


async def _form(
    request: Request,
    session: MemberSession,
    text: str,
    version: str,
    roll: str = "",
    refusal: Refusal | None = None,
) -> Response:
    found = None
    try:
        found = await in_turn(session, editing.preview, text, roll, FAIR_DICE, language_of(request))
    except Refusal as mistake:
        refusal = refusal or mistake
    session.require_gm()
    starts = [DefinedGame.bundled(each) for each in BUNDLED]
    context = {"text": text, "version": version, "roll": roll, "found": found, "starts": starts}
    return table_page(request, session, "game_file.html", refusal, **context)
