"""Whole pages, their fragments, redirects and the error page."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import segno
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment
from markupsafe import Markup
from starlette.exceptions import HTTPException

from tirada.language import Language, Refusal, phrase
from tirada.language.catalog import wordings
from tirada.render.colours import Palette
from tirada.render.html import environment, post_html
from tirada.render.links import Links, may_link
from tirada.server.common import paths
from tirada.server.common.refusals import NotLoggedIn, Unseated, status_of
from tirada.server.common.sources import new_secret
from tirada.server.http.requests import language_of, login_of, services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.page import assets
from tirada.server.page.reach import reach_of
from tirada.server.tables.directory import name_of
from tirada.table.model.posts import Post
from tirada.table.model.records import Member

THEME_COOKIE = "tirada_theme"
THEMES = "auto", "dark", "light"


@cache
def templates(language: Language) -> Environment:
    found = environment(language, Path(__file__).with_name("templates"))
    texts = {key: text[language] for key, text in wordings().items() if key.startswith("browser.")}
    found.globals.update(
        assets=assets, paths=paths, browser_texts=texts, themes=THEMES, new_secret=new_secret
    )
    found.globals.update(qr_code=_qr_code, reach_of=reach_of)
    return found


def _qr_code(link: str) -> str:
    """As a picture's address. It is dark on light in any theme, which is what cameras read."""
    return segno.make_qr(link, error="m").svg_data_uri(scale=6, light="#fff")


@cache
def _macros(template: str, language: Language) -> Any:
    return templates(language).get_template(template).module


def fragment(template: str, macro: str, language: Language, *arguments: object) -> Markup:
    html: Markup = getattr(_macros(template, language), macro)(*arguments)
    return html


def page(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    """`game` chooses the look, and `problem` is the phrase of a refusal to show."""
    login, theme = request.scope.get("tirada.login"), request.cookies.get(THEME_COOKIE)
    query = request.url.query
    usual = {
        "account": login and login.account,
        "theme": theme if theme in THEMES else THEMES[0],
        "here": f"{request.url.path}?{query}" if query else request.url.path,
        "game": "generic",
        "problem": None,
        "has_tunnel": services_of(request).options.has_tunnel,
    }
    html = templates(language_of(request)).get_template(template).render(usual | context)
    return HTMLResponse(html, status)


def refused(request: Request, template: str, refusal: Refusal, **context: object) -> HTMLResponse:
    """The form again, with the reason."""
    return page(request, template, status_of(refusal), problem=refusal.phrase, **context)


def table_page(
    request: Request,
    session: MemberSession,
    template: str,
    refusal: Refusal | None = None,
    **context: object,
) -> HTMLResponse:
    """A page about one table, in its game's look."""
    return page(
        request,
        template,
        status_of(refusal) if refusal else 200,
        problem=refusal and refusal.phrase,
        game=session.state.game.id,
        table_id=session.table_id,
        from_scene=scene_of(request),
        table_name=name_of(session.state),
        draw_post=post_drawer(session, language_of(request)),
        **context,
    )


def post_drawer(session: MemberSession, language: Language) -> Callable[[Post], Markup]:
    """With that table's pictures and colours, and links to the pages that its reader knows of."""
    address_of = partial(paths.picture, session.table_id)
    palette = Palette.of(session.state.all(Member).values())

    def draw(post: Post) -> Markup:
        links = links_for(session, post.scene) if may_link(post) else None
        return post_html(post, language, address_of, palette, links)

    return draw


def links_for(session: MemberSession, scene: str) -> Links:
    how = scene, borrowed_in(session)
    return Links(
        session.scope.notebook, lambda it: paths.notebook(session.table_id, f"/{it.id}", *how)
    )


def borrowed_in(session: MemberSession) -> str:
    """The member whose view a GM has borrowed, or empty."""
    return "" if session.reader.id == session.member.id else session.reader.id


def scene_of(request: Request) -> str:
    """The scene from which a page about the table was opened. The way back leads to it."""
    return request.query_params.get("scene", "")


def redirect(path: str) -> RedirectResponse:
    """Only ever within this site, whatever a `next` parameter asked for."""
    is_ours = path.startswith("/") and not path.startswith("//") and "\\" not in path
    return RedirectResponse(path if is_ours and path.isprintable() else "/", 303)


async def error_page(request: Request, error: Exception) -> Response:
    match error:
        case NotLoggedIn():
            back = f"{request.url.path}?{request.url.query}".removesuffix("?")
            comes_back = request.method == "GET" and back != "/"
            return redirect(f"/login?{urlencode({'next': back})}" if comes_back else "/login")
        case Unseated():
            return refused(request, "unseated.html", error, seat=error.seat)
        case Refusal():
            return refused(request, "error.html", error)
        case HTTPException(status_code=404 | 405):
            await login_of(request)
            return page(request, "error.html", error.status_code, problem=phrase("page.not_found"))
    assert isinstance(error, RequestValidationError | HTTPException)
    return page(request, "error.html", 400, problem=phrase("page.bad_request"))
