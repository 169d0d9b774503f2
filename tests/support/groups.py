"""A group at a table, set up through the server's own services."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from uuid import uuid4

from tirada.language import Language
from tirada.server.accounts.logins import owner_token
from tirada.server.common.options import Options
from tirada.server.live.feeds import Update
from tirada.server.services import running_services
from tirada.store.db import engines, folders
from tirada.store.maintenance import upgrades
from tirada.table.model.posts import Prose
from tirada.table.model.records import TABLE, Campaign, Role

PASSWORD = "a long password"
ADDRESS = "127.0.0.1"
PATIENCE = 30


@asynccontextmanager
async def services_on(database_url, folder, **options):
    url = engines.database_url(database_url, folder)
    folders.create_folder(folder)
    upgrades.upgrade(url, folder)
    async with running_services(Options(url.render_as_string(False), str(folder), **options)) as it:
        yield it


async def owner_of(services, name="Marta"):
    token = await services.database.write(owner_token)
    secret = await services.accounts.claim_server(token, name, PASSWORD, Language.ENGLISH)
    return await services.accounts.login_for(secret)


@dataclass
class Group:
    services: object
    table_id: str
    sessions: dict = field(default_factory=dict)

    def __getitem__(self, name):
        return self.sessions[name]

    @property
    def scene(self):
        return self["Marta"].state.all(Campaign)[TABLE].scene

    async def seat(self, name, role=Role.PLAYER):
        invitations = self.services.invitations
        invitation = await invitations.create(self["Marta"], role)
        secret, _ = await invitations.sign_up(
            invitation.token, name, PASSWORD, Language.ENGLISH, ADDRESS
        )
        login = await self.services.accounts.login_for(secret)
        self.sessions[name] = await self.services.tables.session_at(login, self.table_id)
        return self[name]

    async def token_of(self, name):
        return await self.services.accounts.create_token(self[name].login, "tests")


async def gather(services, game="generic", players=("Ana", "Kerr")):
    """Marta owns the server and runs the table."""
    login = await owner_of(services)
    group = Group(services, await services.tables.create(login, "La cripta", game))
    group.sessions["Marta"] = await services.tables.session_at(login, group.table_id)
    for name in players:
        await group.seat(name)
    return group


async def say(session, text, scene=None):
    return await session.send(uuid4().hex, text, scene)


def prose(posts):
    return [post.card.text for post in posts if isinstance(post.card, Prose)]


async def next_news(feed, kind=Update):
    async with asyncio.timeout(PATIENCE):
        async for news in feed:
            if isinstance(news, kind):
                return news
    raise AssertionError("the feed ended")
