"""Keeping one chat's copies of posts as its reader now sees those posts."""

import logging
from collections.abc import Sequence

from tirada.bridges.common.pieces import Key, Piece, Span, digest_of, split
from tirada.bridges.common.service import Bot
from tirada.bridges.table import buttons, drawing
from tirada.language import Language, phrase, say
from tirada.server.live.room import Room
from tirada.server.outside.delivery import Gone, TryLater, Undelivered
from tirada.store.log import table_log
from tirada.store.people import chats
from tirada.store.people.chats import Link
from tirada.store.posts import copies, pictures
from tirada.store.posts.copies import Bundle, Shelf
from tirada.table.engine import dispatch
from tirada.table.model.posts import Picture, Post
from tirada.table.model.records import Member
from tirada.table.secrecy import audiences, gate

logger = logging.getLogger("tirada.bridges")


class Unlinked(Exception):
    """The GM has ended the link while its posts were waiting."""


class Copier:
    """For the link's own chat, which reads as a spectator, or for a member's private one."""

    def __init__(
        self,
        bot: Bot,
        room: Room,
        link: Link,
        chat: str,
        language: Language,
        member_id: str = "",
        account_id: str = "",
    ) -> None:
        self._bot = bot
        self._room = room
        self._database = room.database
        self._link = link
        self._chat = chat
        self._language = language
        self._member_id = member_id
        self._shelf = Shelf(link.table_id, link.id, account_id)

    async def update(self, changed: Sequence[str], wanted: Sequence[Post]) -> None:
        """Redraw the changed posts that it has, and add the wanted ones. Twice does no harm."""
        held: set[str] = set()
        for id in changed:
            if id in held:
                continue
            if bundle := await self._database.read(copies.bundle_of, self._shelf, id):
                held.update(bundle.posts)
                await self._show(bundle)
        for run in self._joined([post for post in wanted if post.id not in held]):
            await self._show(Bundle(tuple(post.id for post in run), {}))

    def seen(self, posts: Sequence[Post]) -> list[Post]:
        """Nothing of a hidden scene leaves the page, even for those who play in it."""
        state, reader = self._room.current.state, self._reader()
        public = {scene.id for scene in audiences.scenes_for(state, gate.ANYONE)}
        shown = (reader and gate.post_for(state, reader, it) for it in posts if it.scene in public)
        return [post for post in shown if post and not post.removed]

    def _reader(self) -> Member | None:
        state = self._room.current.state
        return state.get(Member, self._member_id) if self._member_id else gate.ANYONE

    def _keys(self, post: Post) -> tuple[Key, ...]:
        reader = self._reader() or gate.ANYONE
        view = dispatch.view_of(
            gate.state_for(self._room.current.state, reader), reader, post.scene
        )
        return buttons.on_post(view, self._link, post, self._language)

    def _joined(self, posts: Sequence[Post]) -> list[list[Post]]:
        """As many to a message as fit. Buttons end one, and a picture has its own."""
        runs: list[list[Post]] = []
        size, room = self._bot.size, 0
        for post in self.seen(posts):
            length = size.of([Span("\n\n"), *drawing.post_spans([post], self._language)])
            is_picture = isinstance(post.card, Picture)
            if is_picture or length > room:
                runs.append([])
                room = size.longest
            runs[-1].append(post)
            room = 0 if is_picture or self._keys(post) else room - length
        return runs

    async def _show(self, bundle: Bundle) -> None:
        """Each message is drawn after its wait, so what was erased or hidden meanwhile stays in."""
        messages, place = dict(bundle.messages), 0
        while True:
            await self._bot.rest(self._chat)
            pieces = await self._draw(bundle.posts)
            if place >= len(pieces):
                break
            piece, message = pieces[place], next(iter(list(messages)[place:]), None)
            place += 1
            if message is None or messages[message] != piece.digest:
                once = digest_of(self._shelf, bundle.posts[0], place)
                if (message := await self._put(message, piece, once)) is None:
                    return
                messages[message] = piece.digest
                await self._save(bundle, messages)
            if place == len(pieces):
                break
        for message in list(messages)[len(pieces) :]:
            if not await self._bot.delete(self._chat, message):
                mark = Span(say(phrase("bridge.erased"), self._language), "italic")
                await self._put(message, Piece((mark,)), "")
            del messages[message]
            await self._save(bundle, messages)

    async def _put(self, message: int | None, piece: Piece, once: str) -> int | None:
        """A message that the service will never take must not hold up the rest."""
        try:
            if message is None:
                return await self._bot.send(self._chat, piece, once)
            await self._bot.edit(self._chat, message, piece)
        except (Gone, TryLater):
            raise
        except Undelivered as failure:
            cause = say(failure.cause, Language.ENGLISH)
            logger.warning("A post was turned down by %s. %s", self._link.service, cause)
        return message

    async def _save(self, bundle: Bundle, messages: dict[int, str]) -> None:
        await self._database.write(copies.save, self._shelf, Bundle(bundle.posts, dict(messages)))

    async def _draw(self, ids: Sequence[str]) -> list[Piece]:
        read, table_id = self._database.read, self._link.table_id
        if not await read(chats.links, id=self._link.id):
            raise Unlinked
        stored = await read(table_log.load_posts, table_id, ids)
        await self._room.refresh()
        posts = self.seen([stored[id] for id in ids if id in stored])
        if not posts:
            return []
        spans = drawing.post_spans(posts, self._language)
        pieces = split(spans, self._bot.size, self._keys(posts[-1]))
        card = posts[0].card
        if isinstance(card, Picture) and (
            file := await read(pictures.load, table_id, card.picture)
        ):
            pieces[0] = pieces[0]._replace(picture=file.data)
        return pieces
