"""Choosing a part of the log, and streaming it as a chronicle."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from tirada.language import Label, Refusal, phrase, say
from tirada.render.chronicle.html import HtmlWriter
from tirada.render.chronicle.markdown import MarkdownWriter
from tirada.render.chronicle.outline import Outline, Selection
from tirada.render.chronicle.writer import Cover, Writer
from tirada.server.downloads import attachment
from tirada.server.page.access import Visiting
from tirada.server.page.responses import table_page
from tirada.server.pictures import Pictures
from tirada.server.refusals import Forbidden, NotFound
from tirada.server.tables import name_of
from tirada.server.visits import Visit
from tirada.server.web import language_of, services_of
from tirada.table import gate
from tirada.table.posts import Picture, Post
from tirada.table.records import Member, Role

router = APIRouter()

_WRITERS: dict[str, type[Writer]] = {"html": HtmlWriter, "md": MarkdownWriter}
_POSTS_AT_ONCE = 50
_EVERYONE = Member("everyone", "", Role.SPECTATOR)
"""A reader in no audience and no cast, who sees only what all others do."""


class _Source:
    """The selected posts, as one viewer may see them."""

    def __init__(self, visit: Visit, viewer: str, selection: Selection) -> None:
        is_another = viewer not in ("", _EVERYONE.id, visit.member.id)
        self.visit = visit.seen_as(viewer) if is_another else visit
        self.reader = _EVERYONE if viewer == _EVERYONE.id else self.visit.reader
        self.selection = selection
        self._state = visit.state
        self.scenes = {scene.id: scene for scene in gate.scenes_for(self._state, self.reader)}

    async def posts(self, scene: str | None) -> AsyncIterator[Post]:
        async for post in self.visit.all_posts(scene):
            seen = (
                gate.post_for(self._state, self.reader, post) if self.reader is _EVERYONE else post
            )
            if (
                seen
                and seen.scene in self.scenes
                and self.selection.keeps(seen, self.scenes[seen.scene])
            ):
                yield seen

    async def outline(self) -> Outline:
        outline = Outline(self.scenes)
        if self.selection.scene in (None, *self.scenes):
            async for post in self.posts(self.selection.scene):
                outline.add(post)
        return outline


@router.get("/t/{table_id}/chronicle")
async def chronicle(
    request: Request,
    visit: Visiting,
    part: str = "",
    viewer: Annotated[str, Query(alias="as")] = "",
    format: Literal["html", "md"] = "html",
    off_topic: bool = False,
    bookkeeping: bool = False,
) -> Response:
    """Without a `part`, the form that chooses one."""
    if not part:
        return await _form(request, visit)
    await visit.take_turn()
    try:
        source = _Source(visit, viewer, _selection(part, off_topic, bookkeeping))
        outline = await source.outline()
        if not outline.chapters:
            # The same for what is hidden as for what does not exist.
            raise NotFound("exporting.nothing")
    except (Forbidden, NotFound) as refusal:
        return await _form(request, visit, refusal)
    language, cover = language_of(request), _cover(source)
    writer = _WRITERS[format](cover, outline, language)
    title = " ".join(dict.fromkeys((cover.table, say(cover.title, language))))
    return StreamingResponse(
        _write(writer, source, services_of(request).pictures),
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


def _cover(source: _Source) -> Cover:
    selection, state = source.selection, source.visit.state
    title: Label = selection.story or name_of(state)
    if selection.scene:
        title = source.scenes[selection.scene].label
    elif selection.episode:
        title = phrase("chronicle.episode", number=selection.episode)
    viewer = phrase("chronicle.seen_by", name=source.reader.name)
    if source.reader is _EVERYONE:
        viewer = phrase("chronicle.seen_by_all")
    return Cover(title, name_of(state), state.game.id, viewer)


async def _write(writer: Writer, source: _Source, pictures: Pictures) -> AsyncIterator[str]:
    """A second reading of the log, scene by scene. The drawing is done off the event loop."""

    async def load(ids: Iterable[str]) -> dict[str, bytes]:
        found = {}
        for id in ids if writer.shows_pictures else ():
            with suppress(NotFound):  # its post was removed a moment ago
                found[id] = (await pictures.shown(source.visit, id)).data
        return found

    yield await asyncio.to_thread(writer.opening, await load(sorted(writer.outline.portraits)))
    scenes = {id: source.posts(id) for id in source.scenes}
    for chapter in writer.outline.chapters:
        yield writer.heading(chapter)
        async for posts in _batches(scenes[chapter.scene.id], chapter.length):
            shown = await load(
                post.card.picture for post in posts if isinstance(post.card, Picture)
            )
            yield await asyncio.to_thread(writer.posts, posts, shown)
    yield writer.closing()


async def _batches(posts: AsyncIterator[Post], count: int) -> AsyncIterator[list[Post]]:
    """The next `count` posts. A picture ends its batch, so that only one is in memory."""
    batch: list[Post] = []
    while count and (post := await anext(posts, None)):
        count -= 1
        batch.append(post)
        if len(batch) == _POSTS_AT_ONCE or isinstance(post.card, Picture):
            yield batch
            batch = []
    yield batch


async def _form(request: Request, visit: Visit, refusal: Refusal | None = None) -> Response:
    """It offers only the parts in which this member has something to read."""
    chapters = (await _Source(visit, "", Selection(off_topic=True)).outline()).chapters
    parts: dict[str, dict[str, Label]] = {
        "scenes": {f"scene:{each.scene.id}": each.title for each in chapters},
        "episodes": {
            f"episode:{each.episode}": phrase("chronicle.episode", number=each.episode)
            for each in chapters
        },
        "stories": {f"story:{each.story}": each.story for each in chapters if each.story},
    }
    others = [each for each in visit.state.all(Member).values() if each.id != visit.member.id]
    return table_page(
        request,
        visit,
        "chronicle.html",
        refusal,
        parts=parts,
        viewers=others if visit.member.is_gm else None,
        chosen=request.query_params,
    )
