"""Showing each linked chat what has happened at its table since its cursor."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import Connection

from tirada.bridges.common.lines import Source, source_of
from tirada.bridges.common.service import Bot, private
from tirada.bridges.outbound.copier import Copier, Unlinked
from tirada.bridges.table import drawing, story
from tirada.language import Language, Refusal, phrase
from tirada.server.common.background import Background
from tirada.server.live.room import Room
from tirada.server.outside.delivery import Gone, TryLater, Undelivered
from tirada.server.services import Services
from tirada.store.log import table_log
from tirada.store.people import accounts, chats
from tirada.store.people.chats import Link
from tirada.store.posts import copies
from tirada.table.model.posts import Notice, Picture, Post, Prose

SECONDS_BETWEEN_LOOKS = 0.4
PAUSES = (1, 3, 10, 30, 60)
_ENTRIES_AT_ONCE = 100
logger = logging.getLogger("tirada.bridges")


@dataclass(slots=True)
class _News:
    seq: int
    posts: dict[str, Post] = field(default_factory=dict)  # not yet through the gate
    fresh: set[str] = field(default_factory=set)
    echoes: set[str] = field(default_factory=set)  # the chat has them as their authors typed them
    originals: dict[str, int] = field(default_factory=dict)  # of amended posts: their messages


def _news_for(connection: Connection, link: Link, up_to: int) -> _News:
    most = min(up_to - link.seq, _ENTRIES_AT_ONCE)
    logged = table_log.entries_after(connection, link.table_id, link.seq, max(most, 0))
    commands = copies.commands_of(connection, link.table_id, [each.seq for each in logged])
    news, order = _News(logged[-1].seq if logged else link.seq), dict[str, None]()
    for each in logged:
        source = source_of(link, commands[each.seq])
        is_typed_there = source is not None and source[0] is not Source.COMMANDS
        for change in (it for it in each.changes if not it.post.imported):
            id, card = change.post.id, change.post.card
            if change.fresh:
                news.fresh.add(id)
                order.pop(id, None)
            elif made := source_of(link, copies.command_that_made(connection, link.table_id, id)):
                news.originals[id] = made[1]
            order[id] = None
            if is_typed_there and isinstance(card, Prose | Picture):
                news.echoes.add(id)
            else:
                news.echoes.discard(id)
    now = table_log.load_posts(connection, link.table_id, order)
    news.posts = {id: now[id] for id in order if id in now}
    return news


def _is_told_privately(post: Post, member_id: str) -> bool:
    """A GM is spared the table's bookkeeping."""
    if post.audience is None:
        return False
    return member_id in post.audience.members or not isinstance(post.card, Notice)


class Mirror:
    def __init__(self, services: Services, service: str, bot: Bot, background: Background) -> None:
        self._rooms = services.rooms
        self._database = services.database
        self._service = service
        self._bot = bot
        self._background = background
        self._busy: set[str] = set()

    def start(self) -> None:
        self._background.every(SECONDS_BETWEEN_LOOKS, self._look)

    async def _look(self) -> None:
        for link in await self._database.read(chats.behind, self._service):
            if link.id not in self._busy:
                self._busy.add(link.id)
                self._background.start(self._attend(link.id))

    async def _attend(self, link_id: str) -> None:
        """Its cursor moves only past what has been shown, so nothing is lost by waiting."""
        try:
            for pause in PAUSES:
                try:
                    await self._advance(link_id)
                    return
                except Unlinked:
                    return
                except Gone:
                    await self._database.write(chats.change, link_id, problem="shut_out")
                except TryLater as failure:
                    await asyncio.sleep(failure.seconds)
                except Refusal:  # the database is away, or the table has just been deleted
                    pass
                except Exception:
                    logger.exception("Showing a table on %s failed", self._service)
                await asyncio.sleep(pause)
        finally:
            self._busy.discard(link_id)

    async def _advance(self, link_id: str) -> None:
        for link in await self._database.read(chats.links, id=link_id):
            await self._bot.rest(link.chat)  # what arrives meanwhile is joined
            room = await self._rooms.open(link.table_id)
            current = room.current
            scenes = story.scenes_of(current.state, link)
            if not scenes:
                await self._end(link)
                return
            news = await self._database.read(_news_for, link, current.seq)
            await self._show_in_chat(room, link, news, scenes)
            await self._show_in_private(room, link, news, scenes)
            scene = scenes[-1] if news.seq == current.seq else link.scene
            await self._database.write(chats.change, link.id, seq=news.seq, scene=scene, problem="")

    async def _show_in_chat(self, room: Room, link: Link, news: _News, scenes: list[str]) -> None:
        wanted = []
        for id, post in news.posts.items():
            if post.removed and id in news.originals:
                await self._bot.delete(link.chat, news.originals[id])
            # The bot cannot edit a person's message, so it posts the new version.
            is_new = id in news.fresh or id in news.originals
            if is_new and post.scene in scenes and id not in news.echoes:
                wanted.append(post)
        copier = Copier(self._bot, room, link, link.chat, Language(link.language))
        await copier.update(list(news.posts), wanted)

    async def _show_in_private(
        self, room: Room, link: Link, news: _News, scenes: list[str]
    ) -> None:
        secret = [post for post in news.posts.values() if post.audience or post.revealed]
        players = await self._database.read(chats.players, link) if secret else []
        new = [post for post in secret if post.id in news.fresh and post.scene in scenes]
        for member_id, account_id, user in players:
            if account := await self._database.read(accounts.with_id, account_id):
                reader = private(user), account.language, member_id, account_id
                wanted = [post for post in new if _is_told_privately(post, member_id)]
                with suppress(Gone):  # they take no messages from the bot
                    copier = Copier(self._bot, room, link, *reader)
                    await copier.update([post.id for post in secret], wanted)

    async def _end(self, link: Link) -> None:
        await self._database.write(chats.remove, link.id)
        [piece] = drawing.words(
            [phrase("bridge.unlinked")], Language(link.language), self._bot.size
        )
        with suppress(Undelivered):
            await self._bot.send(link.chat, piece)
