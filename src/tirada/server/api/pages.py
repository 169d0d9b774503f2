"""The notebook: its pages, their versions, and the whole of it as a zipped folder."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from tirada.language import Refusal, fold, phrase, say
from tirada.server.api import shapes
from tirada.server.api.access import Seat
from tirada.server.api.bodies import gives, takes
from tirada.server.common.refusals import TooLarge
from tirada.server.http import guards
from tirada.server.http.downloads import Download, attachment
from tirada.server.http.requests import language_of, services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.notebook import erasing, folders, reading, writing
from tirada.store.posts import pages
from tirada.table.model.pages import Page, PageKind, PageText
from tirada.table.model.records import Member
from tirada.table.notebook import sharing
from tirada.table.notebook.editing import Edit
from tirada.table.notebook.passages import source_of

router = APIRouter(prefix="/tables/{table}")

_ZIP = "application/zip"
_VERSIONS_AT_ONCE = 10
_MOST_NAMES = 8
# A page is larger than the usual body, so the routes read it themselves.
_SCHEMA = shapes.PageEdit.model_json_schema()
_TAKES_AN_EDIT = {
    "requestBody": {"required": True, "content": {"application/json": {"schema": _SCHEMA}}}
}


@router.get("/pages")
async def list_pages(
    session: Seat,
    words: Annotated[str, Query(description="Only the first 50 pages with all of these.")] = "",
) -> list[shapes.PageSummary]:
    """The notebook's pages that you may read."""
    listed = session.scope.notebook.in_order
    if words.strip():
        listed = [each.page for each in await reading.found(session, words)]
    return [shapes.PageSummary(**_summary(session, page)) for page in listed]


@router.get("/page-names")
async def complete_page_name(
    session: Seat, typed: Annotated[str, Query(max_length=200)] = ""
) -> list[str]:
    """A few names of pages that start so, or that have a word that does."""
    await session.take_turn()
    return session.scope.notebook.names_like(typed, _MOST_NAMES)


@router.post("/pages", status_code=201, openapi_extra=_TAKES_AN_EDIT)
async def create_page(request: Request, session: Seat) -> shapes.Page:
    """With no audience, a GM's page is for the GMs and a player's for its author alone."""
    page = await writing.create(session, *await _edit(request, session))
    return await read_page(session, page.id)


@router.get("/pages/{page}")
async def read_page(session: Seat, page: str) -> shapes.Page:
    """A GM gets its passages too, between lines of `:::`."""
    found = await reading.written(session, page)
    return shapes.Page(**_summary(session, found.page), text=source_of(found.text))


@router.patch("/pages/{page}", openapi_extra=_TAKES_AN_EDIT)
async def edit_page(request: Request, session: Seat, page: str) -> shapes.Saved:
    """What is left out stays as it is. A `text` is merged with all that was saved since `base`."""
    reading.page_at(session, page)
    edit, scene = await _edit(request, session)
    if edit.text is not None and edit.base is None:
        raise Refusal("notebook.needs_base")
    clashed = await writing.save(session, page, edit, scene)
    return shapes.Saved(**(await read_page(session, page)).model_dump(), clashed=clashed)


@router.delete("/pages/{page}", status_code=204)
async def remove_page(session: Seat, page: str) -> None:
    """It is erased, with all its versions. For its author and the GMs."""
    await erasing.erase(session, page)


@router.get("/pages/{page}/versions")
async def read_versions(
    session: Seat,
    page: str,
    start: Annotated[int, Query(ge=0, le=10**9, description="How many to skip.")] = 0,
) -> list[shapes.Version]:
    """Ten at a time, newest first, back to when you could first read it."""
    await session.take_turn()
    found = reading.page_at(session, page)
    return [
        shapes.Version(
            id=it.id, at=it.at, author=it.author_name, title=card.title, text=source_of(card)
        )
        for it in await session.read(pages.some_versions, found, start, _VERSIONS_AT_ONCE)
        if isinstance(card := it.card, PageText)
    ]


@router.delete("/pages/{page}/versions", status_code=204)
async def erase_versions(session: Seat, page: str) -> None:
    """All but the latest. For its author and the GMs."""
    await erasing.erase(session, page, only_earlier=True)


@router.get("/notebook", response_class=Response, responses=gives(_ZIP))
async def export_notebook(request: Request, session: Seat) -> Response:
    """The pages that you may read, as Markdown files that Obsidian opens."""
    language = language_of(request)
    headers = attachment(say(phrase("notebook.title"), language), "zip")
    chunks = await services_of(request).folders.export(session, language)
    return Download(chunks, media_type=_ZIP, headers=headers)


@router.post("/notebook", openapi_extra=takes(_ZIP))
async def import_notebook(
    request: Request,
    session: Seat,
    update: Annotated[bool, Query(description="Replace the text of pages that exist.")] = False,
) -> shapes.NotesImported:
    """A zipped folder of Markdown files and their pictures, of up to 200 MB."""
    too_large = TooLarge("vault.too_large", megabytes=folders.MOST_MEGABYTES)
    chunks = guards.body_within(request, folders.MOST_MEGABYTES << 20, too_large)
    outcome = await services_of(request).folders.bring_in(session, chunks, update)
    left_out = {path: say(reason, language_of(request)) for path, reason in outcome.left_out}
    return shapes.NotesImported(added=outcome.added, updated=outcome.updated, left_out=left_out)


def _summary(session: MemberSession, page: Page) -> dict[str, Any]:
    circle, members = sharing.circle_of(page, session.reader), session.state.all(Member)
    readers = (members.get(id) for id in page.readers.members if circle == "some")
    return {
        "id": page.id,
        "title": page.title,
        "kind": page.kind,
        "aliases": page.aliases,
        "audience": circle,
        "members": [each.name for each in readers if each],
        "locked": page.locked,
    }


async def _edit(request: Request, session: MemberSession) -> tuple[Edit, str | None]:
    writing.require_writer(session)
    too_large = TooLarge("server.body_too_large", kilobytes=guards.MOST_FILE_BYTES // 1024)
    data = b"".join(
        [chunk async for chunk in guards.body_within(request, guards.MOST_FILE_BYTES, too_large)]
    )
    try:
        sent = shapes.PageEdit.model_validate_json(data)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    members = {fold(each.name): each for each in session.state.all(Member).values()}
    if unknown := [name for name in sent.members if fold(name) not in members]:
        raise Refusal("words.unknown", typed=unknown[0][:60], kind=phrase("kind.member"))
    chosen = (members[fold(name)] for name in sent.members)
    readers = sharing.readers_of(sent.audience, chosen, session.member) if sent.audience else None
    kind = PageKind(sent.kind) if sent.kind else None
    edit = Edit(sent.title, sent.text, sent.base, readers, kind, sent.aliases, sent.locked)
    return edit, sent.scene
