"""Reading a part of the log as one viewer sees it, and writing it out piece by piece."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from functools import cached_property

from tirada.language import Label, Language, phrase, say
from tirada.render.chronicle.outline import Outline, Selection
from tirada.render.chronicle.results import with_results
from tirada.render.chronicle.writer import Cover, Part, Piece, Writer
from tirada.render.colours import Palette
from tirada.server.common.refusals import NotFound
from tirada.server.live.member_session import MemberSession
from tirada.server.notebook import reading
from tirada.server.tables.directory import name_of
from tirada.server.tables.pictures import Pictures
from tirada.store.posts.pages import Written
from tirada.table.model.posts import Picture, Post, Prose
from tirada.table.model.records import Character, Member, Portrait, Role, SceneMap
from tirada.table.model.state import State
from tirada.table.secrecy import audiences, gate
from tirada.table.secrecy.pages import Notebook, notebook_for

_POSTS_AT_ONCE = 50
_EVERYONE = Member("everyone", "", Role.SPECTATOR)
"""A reader in no audience and no cast, who sees only what all others do."""


class Source:
    """The selected posts, as one viewer may see them."""

    def __init__(self, session: MemberSession, viewer: str, selection: Selection) -> None:
        is_another = viewer not in ("", _EVERYONE.id, session.member.id)
        self.session = session.seen_as(viewer) if is_another else session
        self.reader = _EVERYONE if viewer == _EVERYONE.id else self.session.reader
        self.selection = selection
        self._state = session.state
        self.scenes = {scene.id: scene for scene in audiences.scenes_for(self._state, self.reader)}

    async def posts(self, scene: str | None) -> AsyncIterator[Post]:
        async for post in self.session.all_posts(scene):
            seen = (
                gate.post_for(self._state, self.reader, post) if self.reader is _EVERYONE else post
            )
            if (
                seen
                and seen.scene in self.scenes
                and self.selection.keeps(seen, self.scenes[seen.scene])
            ):
                yield seen

    @cached_property
    def notebook(self) -> Notebook:
        """A chronicle of the whole table has it as an appendix."""
        if not self.selection.is_whole:
            return Notebook({})
        return notebook_for(self._state, self.reader, self.session.scope.borrowed)

    async def pages(self) -> AsyncIterator[Written]:
        """By title, each as the viewer may see it."""
        async for page, text in reading.every(self.session, self.notebook.in_order):
            if page.readers.admit(self.reader):
                yield Written(page, text.shown_to(self.reader))

    def maps(self, language: Language) -> dict[str, Post]:
        """By scene: its map's picture, as a post by nobody."""
        caption = say(phrase("chronicle.map"), language)
        known = gate.state_for(self._state, self.reader).all(SceneMap)
        return {
            id: Post(f"map-{id}", id, 0, Picture(it.picture, caption)) for id, it in known.items()
        }

    async def outline(self) -> Outline:
        outline = Outline(self.scenes, notebook=self.notebook)
        if self.selection.scene in (None, *self.scenes):
            async for post in self.posts(self.selection.scene):
                outline.add(post)
        outline.put_the_past_first()
        return outline


def cover_of(source: Source, outline: Outline) -> Cover:
    selection, state = source.selection, source.session.state
    title: Label = selection.story or name_of(state)
    if selection.scene:
        title = source.scenes[selection.scene].label
    elif selection.episode:
        title = phrase("chronicle.episode", number=selection.episode)
    viewer = phrase("chronicle.seen_by", name=source.reader.name)
    if source.reader is _EVERYONE:
        viewer = phrase("chronicle.seen_by_all")
    members = state.all(Member).values()
    gms = tuple(each.name for each in members if each.is_gm)
    cast = _cast(gate.state_for(state, source.reader), outline, selection.is_whole)
    return Cover(title, name_of(state), state.game.id, viewer, Palette.of(members), gms, cast)


def _cast(known: State, outline: Outline, with_all_players: bool) -> tuple[Part, ...]:
    """The players' characters, and then the others who appear."""
    cast = []
    for each in sorted(known.all(Character).values(), key=lambda it: not it.owner):
        if each.name and (each.id in outline.characters or (with_all_players and each.owner)):
            player, portrait = known.get(Member, each.owner or ""), known.get(Portrait, each.id)
            cast.append(
                Part(
                    each.name,
                    player.name if player else None,
                    portrait.picture if portrait else None,
                )
            )
    return tuple(cast)


async def write(writer: Writer[Piece], source: Source, pictures: Pictures) -> AsyncIterator[Piece]:
    """A second reading of the log, scene by scene. The drawing is done off the event loop."""

    async def load(ids: Iterable[str]) -> dict[str, bytes]:
        found = {}
        for id in ids if writer.shows_pictures else ():
            with suppress(NotFound):  # its post was removed a moment ago
                found[id] = (await pictures.shown(source.session, id)).data
        return found

    yield await asyncio.to_thread(writer.opening, await load(sorted(writer.portraits)))
    scenes = {id: source.posts(id) for id in source.scenes}
    maps = source.maps(writer.language) if writer.shows_pictures else {}
    for chapter in writer.outline.chapters:
        yield await asyncio.to_thread(writer.heading, chapter)
        if chart := maps.pop(chapter.scene.id, None):
            yield await asyncio.to_thread(
                writer.posts, [chart], await load(gate.picture_ids(chart))
            )
        async for posts in _batches(scenes[chapter.scene.id], chapter.length):
            shown = await load(
                post.card.picture for post in posts if isinstance(post.card, Picture)
            )
            yield await asyncio.to_thread(writer.posts, with_results(posts, writer.language), shown)
    if source.notebook.pages:
        yield await asyncio.to_thread(writer.appendix)
    async for page, text in source.pages():
        yield await asyncio.to_thread(writer.page, page, text, await load(text.pictures()))
    yield await asyncio.to_thread(writer.closing)


async def _batches(posts: AsyncIterator[Post], count: int) -> AsyncIterator[list[Post]]:
    """The next `count` posts. A picture ends its batch, so that only one is in memory.

    The cards of a post's rolls stay in its batch.
    """
    batch: list[Post] = []
    awaited: set[str] = set()
    while count and (post := await anext(posts, None)):
        count -= 1
        batch.append(post)
        if isinstance(post.card, Prose):
            awaited = {id for ids in post.card.inline for id in ids}
        elif post.id in awaited:
            awaited.remove(post.id)
        else:
            awaited.clear()
        if len(batch) >= _POSTS_AT_ONCE * (3 if awaited else 1) or isinstance(post.card, Picture):
            yield batch
            batch = []
    yield batch
