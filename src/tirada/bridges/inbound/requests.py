"""What is asked of the bot out of the chat's sight: slash commands, private lines and buttons."""

from contextlib import suppress

from tirada.bridges.common import lines
from tirada.bridges.common.lines import Source, command_id
from tirada.bridges.common.pieces import Key, Piece, split
from tirada.bridges.common.service import Bot, Origin
from tirada.bridges.inbound import linking
from tirada.bridges.inbound.seats import Seat, Seats, WhichTable
from tirada.bridges.table import buttons, drawing, notebook
from tirada.bridges.table.buttons import Option
from tirada.language import Label, Language, Refusal, phrase
from tirada.server.live.submission import Answer
from tirada.server.outside.delivery import Undelivered
from tirada.server.services import Services
from tirada.store.people import chats
from tirada.table.panels import status


class Requests:
    """Each gives what to answer to that person alone, or raises a `Refusal`."""

    def __init__(self, services: Services, service: str, bot: Bot, seats: Seats) -> None:
        self._services = services
        self._service = service
        self._bot = bot
        self._seats = seats

    async def line(self, origin: Origin, text: str) -> list[Piece]:
        name, rest = lines.first_command(text)
        if name in lines.LINK:
            return await self._redeem(origin, rest)
        if name in lines.UNLINK:
            return await self._unlink(origin)
        if name in lines.TABLES and origin.is_private:
            raise WhichTable(await self._seats.links_of(origin))
        seat = await self._seats.at(origin)
        if name in lines.OPTIONS:
            return self._menu(seat, buttons.options(seat.view, seat.language))
        if name in lines.NOTEBOOK:
            return await notebook.sought(
                seat.session, seat.link, rest, seat.language, self._bot.size
            )
        return await self._send(seat, origin, text)

    async def press(self, origin: Origin, data: str) -> list[Piece]:
        verb, link_id, detail = [*data.split(":"), "", ""][:3]
        if verb == buttons.STOP_NOTICES:
            return await self._stop_notices(origin)
        seat = await self._seats.at(origin, link_id)
        if verb == buttons.USE_TABLE:
            self._seats.choose(seat)
            return await self.words(origin, phrase("bridge.table_chosen", chat=seat.link.title))
        if verb == buttons.READ:
            return await notebook.page(seat.session, detail, seat.language, self._bot.size)
        meant = buttons.meant(buttons.options(seat.view, seat.language), verb, detail)
        if not meant and verb != buttons.MENU:
            raise Refusal("bridge.not_for_you")
        is_plain = len(meant) == 1 and not (meant[0].button.warning or meant[0].button.draft)
        if verb == buttons.CHOSEN or (is_plain and verb != buttons.MENU):
            return await self._send(seat, origin, meant[0].line)
        return self._menu(seat, meant)

    async def words(
        self, origin: Origin, *labels: Label, keys: tuple[Key, ...] = ()
    ) -> list[Piece]:
        return drawing.words(labels, await self.language(origin), self._bot.size, keys)

    async def language(self, origin: Origin) -> Language:
        account = await self._seats.account(origin.user)
        return account.language if account else origin.language

    async def refusal(self, origin: Origin, refusal: Refusal, *more: Label) -> list[Piece]:
        links = refusal.links if isinstance(refusal, WhichTable) else []
        keys = tuple(buttons.key(it.title, buttons.USE_TABLE, it) for it in links)
        return await self.words(origin, refusal.phrase, *more, keys=keys[: buttons.MOST_KEYS])

    async def _send(self, seat: Seat, origin: Origin, text: str) -> list[Piece]:
        detail = "private" if origin.is_private else ""
        answer = await seat.send(command_id(seat.link, Source.UNSEEN, origin.id, detail), text)
        return self._answer(seat, answer, with_secrets=not origin.is_private)

    def _answer(self, seat: Seat, answer: Answer, with_secrets: bool) -> list[Piece]:
        """Secret posts also come by direct message, which its reader may have turned off."""
        language, size = seat.language, self._bot.size
        secret = [post for post in answer.posts if post.audience and with_secrets]
        pieces = split(drawing.post_spans(secret, language), size)
        return pieces + drawing.words([drawing.reply_text(answer.reply, language)], language, size)

    def _menu(self, seat: Seat, offered: list[Option]) -> list[Piece]:
        now = status.status(seat.view)
        heading: list[Label] = [now.holder, *now.waits]
        heading += [] if offered else [phrase("bridge.no_options")]
        return drawing.menu(heading, offered, seat.link, seat.language, self._bot.size)

    async def _redeem(self, origin: Origin, typed: str) -> list[Piece]:
        if not typed:
            raise Refusal("bridge.welcome")
        code = typed.split()[-1]
        try:
            return await self._link(origin, code)
        except Refusal:
            if not origin.is_private:  # others have seen it, and could use it elsewhere
                await self._services.database.write(linking.spend, self._service, code)
            raise

    async def _link(self, origin: Origin, code: str) -> list[Piece]:
        services, who = self._services, (self._service, origin.user)
        heard = origin.id if origin.is_private or self._bot.ids_span_chats else 0
        account = await services.database.write(linking.link_account, *who, code, heard)
        if account:
            return await self.words(origin, phrase("bridge.account_linked", name=account.name))
        news, language = await linking.link_scene(services, self._service, origin, code)
        with suppress(Undelivered):  # the GM's page says so at the first post
            for piece in drawing.words([news], language, self._bot.size):
                await self._bot.send(origin.chat, piece)
        return []

    async def _unlink(self, origin: Origin) -> list[Piece]:
        account = await self._seats.account(origin.user)
        if account is None:
            raise Refusal("bridge.who_are_you")
        await self._services.database.write(chats.forget, account.id, self._service)
        return drawing.words([phrase("bridge.account_unlinked")], account.language, self._bot.size)

    async def _stop_notices(self, origin: Origin) -> list[Piece]:
        if account := await self._seats.account(origin.user):
            await self._services.channels.silence(account.id, self._service)
        return await self.words(origin, phrase("page.notices.stopped"))
