"""Everything that a service tells of: where each thing goes, and how far each chat is read."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from tirada.bridges.common import lines
from tirada.bridges.common.pieces import Piece
from tirada.bridges.common.service import Bot, Identity, Origin, Respond, Written, private
from tirada.bridges.inbound import linking
from tirada.bridges.inbound.messages import Messages
from tirada.bridges.inbound.requests import Requests
from tirada.bridges.inbound.seats import Seats
from tirada.bridges.table.suggestions import suggest
from tirada.language import Refusal, phrase
from tirada.server.common.background import Background
from tirada.server.outside.delivery import TryLater, Undelivered
from tirada.server.services import Services
from tirada.store import StorageFailed
from tirada.store.people import chats

_ABOUT_THE_BOT = (*lines.LINK, *lines.UNLINK, *lines.OPTIONS)
logger = logging.getLogger("tirada.bridges")


@contextmanager
def _contained() -> Iterator[None]:
    """What may pass starts the bot again, to be given this once more. Nothing else stops it."""
    try:
        yield
    except (StorageFailed, TryLater):
        raise
    except (Refusal, Undelivered):
        pass
    except Exception:
        logger.exception("A message from a chat failed")


class Inbox:
    def __init__(
        self,
        services: Services,
        service: str,
        bot: Bot,
        background: Background,
        ready: Callable[[Identity], Awaitable[None]],
    ) -> None:
        self._database = services.database
        self._service = service
        self._ready = ready
        self._seats = Seats(services, service)
        self._requests = Requests(services, service, bot, self._seats)
        self._messages = Messages(services, bot, self._seats, self._requests, background)

    async def ready(self, identity: Identity) -> None:
        await self._ready(identity)

    async def cursors(self) -> dict[str, int]:
        links = await self._database.read(chats.links, service=self._service)
        users = await self._database.read(chats.heard_in_private, self._service)
        return {it.chat: it.heard for it in links} | {private(it): users[it] for it in users}

    async def written(self, message: Written) -> None:
        origin = message.origin
        if origin.is_private:
            await self._in_private(message)
            return
        link = await self._seats.link_of(origin.chat)
        if link and origin.id <= link.heard:
            return
        with _contained():
            name, rest = lines.first_command(message.text)
            if name in _ABOUT_THE_BOT and (link or rest):
                asked = self._requests.line(origin, message.text)
                self._messages.tell(origin, await self._answer(origin, asked))
            elif link:
                await self._messages.written(link, message)
        if link:
            await self._database.write(chats.change, link.id, heard=origin.id)

    async def edited(self, message: Written, stamp: int, is_news: bool = True) -> None:
        with _contained():
            if link := await self._seats.link_of(message.origin.chat):
                edit = self._messages.edited(link, message, stamp)
                refusal = await self._answer(message.origin, edit)
                self._messages.tell(message.origin, refusal if is_news else [])

    async def deleted(self, chat: str, message: int) -> None:
        with _contained():
            if link := await self._seats.link_of(chat):
                await self._messages.deleted(link, message)

    async def moved(self, chat: str, to: str) -> None:
        await self._database.write(linking.move, self._service, chat, to)

    async def commanded(self, origin: Origin, text: str, respond: Respond) -> None:
        with _contained():
            pieces = await self._answer(origin, self._requests.line(origin, text))
            await respond(pieces or await self._requests.words(origin, phrase("bridge.done")))

    async def pressed(self, origin: Origin, data: str, respond: Respond) -> None:
        with _contained():
            await respond(await self._answer(origin, self._requests.press(origin, data)))

    async def suggestions(self, origin: Origin, command: str, typed: str) -> list[str]:
        try:
            seat = await self._seats.at(origin)
            return suggest(seat.view, seat.language, command, typed)
        except Refusal:
            return []

    async def _in_private(self, message: Written) -> None:
        """Plain words here are never posted: their writer may think them private."""
        origin, write = message.origin, self._database.write
        heard = await self._database.read(chats.heard_in_private, self._service, origin.user)
        if origin.id <= heard.get(origin.user, 0):
            return
        with _contained():
            if message.pictures or not lines.first_command(message.text)[0]:
                pieces = await self._requests.words(origin, phrase("bridge.commands_only"))
            else:
                pieces = await self._answer(origin, self._requests.line(origin, message.text))
            self._messages.tell(origin, pieces)
        if account := await self._seats.account(origin.user):
            await write(chats.hear_in_private, account.id, self._service, origin.id)

    async def _answer(self, origin: Origin, work: Awaitable[list[Piece] | None]) -> list[Piece]:
        try:
            return await work or []
        except StorageFailed:
            raise
        except Refusal as refusal:
            return await self._requests.refusal(origin, refusal)
