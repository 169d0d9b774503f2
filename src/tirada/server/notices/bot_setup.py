"""The owner giving a bot's token, and a member getting the code that tells the bot who they are.

The bots themselves are in `tirada.bridges`, which learns of all this from the database.
"""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from tirada.language import Refusal
from tirada.server.accounts.logins import hold_session, require_owner, require_session
from tirada.server.common.sources import new_id, new_secret, now
from tirada.store.db import bots
from tirada.store.db.bots import BotAccount
from tirada.store.db.database import Database
from tirada.store.people import one_use_links
from tirada.store.people.credentials import Login
from tirada.store.people.one_use_links import Grant

_CODE_LASTS = 15 * 60_000
_SECONDS_TO_START = 15
_TOKENS = {"discord": r"[\w-]{10,}\.[\w-]{4,}\.[\w-]{10,}", "telegram": r"\d{3,}:[\w-]{20,}"}
_LONGEST_PASTE = 2000


def account_purpose(service: str) -> str:
    return f"account on {service}"


def scene_purpose(service: str) -> str:
    return f"scene on {service}"


class BotSetup:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def bots(self) -> dict[str, BotAccount]:
        """Without their tokens."""
        found = await self._database.read(bots.everyone)
        return {service: replace(bot, token="") for service, bot in found.items()}

    async def working(self) -> dict[str, BotAccount]:
        return {service: bot for service, bot in (await self.bots()).items() if bot.name}

    async def save(self, login: Login, service: str, pasted: str, site: str) -> None:
        """A blank token keeps the last. It waits a while, to be able to say how the bot fares."""
        require_owner(login)
        old = (await self._database.read(bots.everyone)).get(service)
        text = pasted.strip() or (old.token if old else "")
        # People paste it with the words around it.
        found = service in _TOKENS and re.search(_TOKENS[service], text[:_LONGEST_PASTE], re.ASCII)
        if not found:
            raise Refusal("bots.not_a_token")
        await self._database.write(bots.save, BotAccount(service, found[0], new_id(), site))
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_START):
                while (bot := (await self.bots()).get(service)) and not (bot.name or bot.problem):  # noqa: ASYNC110
                    await asyncio.sleep(0.2)

    async def remove(self, login: Login, service: str) -> None:
        require_owner(login)
        await self._database.write(bots.remove, service)

    async def account_code(self, login: Login, service: str) -> str:
        return await self.code(login, service, account_purpose(service))

    async def code(self, login: Login, service: str, purpose: str, detail: str = "") -> str:
        require_session(login)
        if service not in await self.working():
            raise Refusal("bots.not_set_up")
        secret, grant = new_secret(), Grant(login.account.id, detail)

        def store(connection: Connection) -> None:
            hold_session(connection, login)
            one_use_links.create(connection, secret, purpose, grant, now() + _CODE_LASTS)

        await self._database.write(store)
        return secret
