"""One's own tables, and making a new one."""

from fastapi import APIRouter, Request, Response

from tirada.games import GAMES
from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.http.requests import services_of
from tirada.server.page.access import LoggedIn, Once, Typed
from tirada.server.page.responses import page, redirect, refused
from tirada.store.people.credentials import Login

router = APIRouter()


async def _overview(request: Request, login: Login) -> dict[str, object]:
    services = services_of(request)
    seats = await services.tables.seats_of(login)
    return {
        "tables": await seats.summaries(),
        "too_new": seats.too_new,
        "may_create": await services.accounts.may_create_tables(login.account),
        # Games with rules come before plain dice.
        "games": sorted(GAMES.values(), key=lambda game: game.rolls is None),
    }


@router.get("/")
async def home(request: Request, login: LoggedIn) -> Response:
    return page(request, "home.html", 200, name="", chosen="", **await _overview(request, login))


@router.post("/")
async def create_table(
    request: Request, login: LoggedIn, form: Once, name: Typed = "", game: Typed = ""
) -> Response:
    try:
        table_id = await services_of(request).tables.create(login, name, game, form)
    except Refusal as refusal:
        overview = await _overview(request, login)
        return refused(request, "home.html", refusal, name=name, chosen=game, **overview)
    return redirect(paths.table(table_id))
