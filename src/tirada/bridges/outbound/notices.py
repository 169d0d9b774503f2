"""A service as a channel for notices."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from tirada.bridges.common.pieces import Key, Span, split
from tirada.bridges.common.service import Bot, Unusable, private
from tirada.bridges.table.buttons import STOP_NOTICES
from tirada.language import phrase, say
from tirada.server.outside.delivery import Gone, Message, TryLater, Undelivered
from tirada.server.services import Services
from tirada.store.db import bots
from tirada.store.db.bots import BotAccount


class DirectMessages:
    def __init__(
        self,
        services: Services,
        name: str,
        borrow: Callable[[BotAccount], AbstractAsyncContextManager[Bot]],
    ) -> None:
        self.name = name
        self._services = services
        self._borrow = borrow

    async def is_ready(self) -> bool:
        return self.name in await self._services.bot_setup.working()

    async def send(self, address: str, message: Message) -> None:
        account = (await self._services.database.read(bots.everyone)).get(self.name)
        if account is None:
            raise Undelivered(phrase("bots.not_set_up"))
        link = (self._services.options.public_url or account.site) + message.path
        spans = Span(message.title, "bold"), Span(f"\n{message.body}\n{link}")
        stop = Key(say(phrase("notices.unsubscribe"), message.language), f"{STOP_NOTICES}::")
        try:
            async with self._borrow(account) as bot:
                for piece in split(spans, bot.size, (stop,)):
                    await bot.send(private(address), piece)
        except Gone:  # which would drop their address, and they still play by it
            raise Undelivered(phrase("bridge.problem.no_private")) from None
        except Unusable as failure:
            raise TryLater(phrase(f"bridge.problem.{failure.problem}")) from None
