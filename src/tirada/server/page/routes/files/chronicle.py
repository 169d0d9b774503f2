"""Choosing a part of the log, and downloading it as a chronicle."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from tirada.language import Label, Refusal, phrase, say
from tirada.render.chronicle.book.writer import EpubWriter
from tirada.render.chronicle.html import HtmlWriter
from tirada.render.chronicle.markdown import MarkdownWriter
from tirada.render.chronicle.outline import Selection
from tirada.render.chronicle.writer import Writer
from tirada.server.archives import chronicles
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.http.downloads import Download, attachment
from tirada.server.http.requests import language_of, services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.page.access import Visiting
from tirada.server.page.responses import table_page
from tirada.table.model.records import Member

router = APIRouter()

_WRITERS: dict[str, type[Writer[Any]]] = {
    "html": HtmlWriter,
    "md": MarkdownWriter,
    "epub": EpubWriter,
}


@router.get("/t/{table_id}/chronicle")
async def chronicle(
    request: Request,
    session: Visiting,
    part: str = "",
    viewer: Annotated[str, Query(alias="as")] = "",
    format: Literal["html", "md", "epub"] = "html",
    off_topic: bool = False,
    bookkeeping: bool = False,
) -> Response:
    """Without a `part`, the form that chooses one."""
    await session.take_turn()  # either one reads the whole log
    if not part:
        return await _form(request, session)
    try:
        source = chronicles.Source(session, viewer, _selection(part, off_topic, bookkeeping))
        outline = await source.outline()
        if not outline.chapters:
            # The same for what is hidden as for what does not exist.
            raise NotFound("exporting.nothing")
    except (Forbidden, NotFound) as refusal:
        return await _form(request, session, refusal)
    language, cover = language_of(request), chronicles.cover_of(source, outline)
    writer = _WRITERS[format](cover, outline, language)
    title = " ".join(dict.fromkeys((cover.table, say(cover.title, language))))
    return Download(
        chronicles.write(writer, source, services_of(request).pictures),
        headers=attachment(title, writer.extension),
        media_type=writer.media_type,
    )


def _selection(part: str, off_topic: bool, bookkeeping: bool) -> Selection:
    match part.partition(":"):
        case ("table", "", ""):
            return Selection(off_topic=off_topic, bookkeeping=bookkeeping)
        case ("scene", _, scene):
            return Selection(scene=scene, off_topic=off_topic, bookkeeping=bookkeeping)
        case ("story", _, story) if story:
            return Selection(story=story, off_topic=off_topic, bookkeeping=bookkeeping)
        case ("episode", _, number) if number.isdecimal() and len(number) < 10:
            return Selection(episode=int(number), off_topic=off_topic, bookkeeping=bookkeeping)
    raise NotFound("exporting.nothing")


async def _form(
    request: Request, session: MemberSession, refusal: Refusal | None = None
) -> Response:
    """It offers only the parts in which this member has something to read."""
    chapters = (await chronicles.Source(session, "", Selection(off_topic=True)).outline()).chapters
    parts: dict[str, dict[str, Label]] = {
        "scenes": {f"scene:{each.scene.id}": each.title for each in chapters},
        "episodes": {
            f"episode:{each.episode}": phrase("chronicle.episode", number=each.episode)
            for each in chapters
            if not each.scene.imported
        },
        "stories": {f"story:{each.story}": each.story for each in chapters if each.story},
    }
    others = [each for each in session.state.all(Member).values() if each.id != session.member.id]
    return table_page(
        request,
        session,
        "chronicle.html",
        refusal,
        parts=parts,
        viewers=others if session.member.is_gm else (),
        myself="exporting.myself" if session.member.is_gm else "exporting.my_own",
        chosen=request.query_params,
    )
