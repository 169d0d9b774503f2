"""The places where an account can be told of things, and its choices about them."""

import hmac
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace
from sqlalchemy import Connection

from tirada.language import Refusal, phrase, say
from tirada.server.accounts.logins import require_session
from tirada.server.common import limits, paths
from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import new_secret, now
from tirada.server.notices import choices
from tirada.server.notices.choices import Choices
from tirada.server.notices.push import PUSH, Push
from tirada.server.outside.delivery import Gone, Message, Undelivered
from tirada.store.db import settings
from tirada.store.db.database import Database
from tirada.store.people import accounts, chats, contacts, one_use_links
from tirada.store.people.credentials import Login


class Channel(Protocol):
    """A service on which an account has one address. It is worded under `notices.channel`."""

    name: str

    async def is_ready(self) -> bool:
        """Whether the owner has set it up."""

    async def send(self, address: str, message: Message) -> None:
        """Or raise `Undelivered`."""


class Destination(NamedTuple):
    key: str  # stable, and no secret
    channel: str
    send: Callable[[Message], Awaitable[None]]


class Channels:
    def __init__(self, database: Database, push: Push, *others: Channel) -> None:
        self._database = database
        self._push = push
        self._others = list(others)
        self._key = b""

    async def start(self) -> None:
        key = await self._database.write(settings.setdefault, "unsubscribe_key", new_secret())
        self._key = key.encode()

    def add(self, channel: Channel) -> None:
        self._others.append(channel)

    async def ready(self) -> list[str]:
        push = [PUSH] if self._push.public_key else []
        return push + [each.name for each in self._others if await each.is_ready()]

    async def destinations(self, account_id: str) -> list[Destination]:
        browsers = await self._push.browsers_of(account_id)
        found = [Destination(id, PUSH, partial(self._push.send, it)) for id, it in browsers.items()]
        addresses = await self._database.read(contacts.of_account, account_id)
        for each in self._others:
            if each.name in addresses and await each.is_ready():
                send = partial(self._send, account_id, each, addresses[each.name])
                found.append(Destination(each.name, each.name, send))
        return found

    async def _send(
        self, account_id: str, channel: Channel, address: str, message: Message
    ) -> None:
        try:
            await channel.send(address, message)
        except Gone:
            await self._database.write(contacts.remove, account_id, channel.name)
            raise

    async def choices_of(self, account_id: str) -> Choices:
        return await self._database.read(choices.load, account_id)

    async def choose(self, login: Login, new: Choices) -> None:
        """What it says of no channel stays as it was."""
        require_session(login)
        if new.zone not in choices.time_zones():
            raise Refusal("notices.bad_zone")
        await self._change(login.account.id, lambda old: replace(new, kinds=old.kinds | new.kinds))

    async def forget(self, login: Login, channel: str) -> None:
        """Its address there, and any link that was sent to it."""
        require_session(login)

        def remove(connection: Connection) -> None:
            chats.forget(connection, login.account.id, channel)
            one_use_links.forget(connection, login.account.id)

        await self._database.write(remove)

    async def send_test(self, login: Login, channel: str) -> None:
        require_session(login)
        account, language = login.account, login.account.language
        await limits.require(self._database, {f"tests of {account.id}": limits.TEST_NOTICES})
        found = [it for it in await self.destinations(account.id) if it.channel == channel]
        if not found:
            raise Refusal("notices.nowhere")
        text, stop = say(phrase("notices.test"), language), self.stop_path(account.id, channel)
        try:
            for each in found:
                await each.send(Message(language, "Tirada", text, paths.NOTICES, stop, "test"))
        except Undelivered as failure:
            raise Refusal("notices.test_failed", cause=failure.cause) from None

    def stop_path(self, account_id: str, channel: str) -> str:
        """A link that needs no login, and can do nothing but stop that channel's notices."""
        claim = f"{account_id}.{channel}"
        return paths.unsubscribe(f"{claim}.{self._signature(claim)}")

    def stopped_by(self, token: str) -> tuple[str, str]:
        """The account and the channel."""
        claim, _, signature = token.rpartition(".")
        if not (token.isascii() and hmac.compare_digest(signature, self._signature(claim))):
            raise NotFound("notices.bad_link")
        account_id, _, channel = claim.partition(".")
        return account_id, channel

    async def stop(self, token: str) -> None:
        await self.silence(*self.stopped_by(token))

    async def silence(self, account_id: str, channel: str) -> None:
        await self._change(account_id, lambda old: replace(old, kinds={**old.kinds, channel: ()}))

    def _signature(self, claim: str) -> str:
        return hmac.digest(self._key, claim.encode(), "sha256")[:16].hex()

    async def _change(self, account_id: str, change: Callable[[Choices], Choices]) -> None:
        def store(connection: Connection) -> None:
            accounts.require_standing(connection, account_id)
            choices.save(
                connection, account_id, change(choices.load(connection, account_id)), now()
            )

        await self._database.write(store)
