"""A table whose people are also in a chat."""

from tests.support.chats.service import GROUP, until
from tests.support.groups import say
from tirada.store.people import chats
from tirada.table.model.posts import Prose

USERS = {"Marta": 11, "Ana": 12, "Kerr": 13}
MARTA, ANA, KERR = USERS.values()
STRANGER = 66


class Bridged:
    def __init__(self, group, chat):
        self.group, self.chat, self.services = group, chat, group.services
        self._marks = 0

    async def link_all(self):
        """Gives itself, once the bot runs and the scene and everyone are linked."""
        services, chat, gm = self.services, self.chat, self.group["Marta"]
        await services.bot_setup.save(gm.login, chat.name, chat.token, "https://mesa.example")
        for name, user in USERS.items():
            code = await services.bot_setup.account_code(self.group[name].login, chat.name)
            await chat.say(user, f"/link {code}", user)
            await chat.tells(user, f"here you are {name}")
        code = await services.scene_links.code(gm, chat.name, self.group.scene)
        await chat.say(MARTA, f"/link {code}")
        await chat.shows("From now on this chat shows", GROUP)
        return self

    async def say(self, name, text, scene=None):
        """In the page. Gives the last post that it made."""
        posts = (await say(self.group[name], text, scene)).posts
        return posts[-1] if posts else None

    async def posts(self):
        return [post async for post in self.group["Marta"].all_posts()]

    async def texts(self):
        return [post.card.text for post in await self.posts() if isinstance(post.card, Prose)]

    async def rolls(self):
        return [roll for post in await self.posts() for roll in post.card.rolls()]

    async def has(self, text):
        async def found():
            return [it for it in await self.posts() if getattr(it.card, "text", None) == text]

        return (await until(found))[-1]

    async def links(self):
        return await self.services.database.read(chats.links)

    async def settled(self):
        """The bot has heard all that was written, and has shown all that was posted."""
        self._marks += 1
        await self.chat.say(KERR, f"/ooc mark {self._marks}.")
        await self.chat.shows(f"mark {self._marks}.")

        async def is_done():
            return not await self.services.database.read(chats.behind, self.chat.name)

        await until(is_done)
