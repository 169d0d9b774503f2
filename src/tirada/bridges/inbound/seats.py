"""A linked person at a linked scene, and the lines that they send from outside."""

import asyncio
from dataclasses import dataclass

from tirada.bridges.common.service import Origin
from tirada.bridges.inbound.linking import account_of, login_of
from tirada.bridges.table import story
from tirada.language import Language, Refusal
from tirada.server.common import limits
from tirada.server.common.refusals import NotFound, TooFast
from tirada.server.live.member_session import MemberSession
from tirada.server.live.submission import Answer
from tirada.server.services import Services
from tirada.store.people import chats
from tirada.store.people.accounts import Account
from tirada.store.people.chats import Link
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.secrecy import gate

_TRIES_WHEN_TOO_FAST = 25


class WhichTable(Refusal):
    """A private line from someone who plays in several linked scenes."""

    def __init__(self, links: list[Link]) -> None:
        super().__init__("bridge.which_table")
        self.links = links


@dataclass(frozen=True, slots=True)
class Seat:
    link: Link
    session: MemberSession

    @property
    def language(self) -> Language:
        return self.session.login.account.language

    @property
    def scene(self) -> str:
        scenes = story.scenes_of(self.session.state, self.link)
        if not scenes:
            raise Refusal("bridge.not_linked")
        return scenes[-1]

    @property
    def view(self) -> View:
        member = self.session.member
        return dispatch.view_of(gate.state_for(self.session.state, member), member, self.scene)

    async def send(self, command_id: str, text: str) -> Answer:
        """What was written while the bot was away comes all at once, and waits its turn."""
        for _ in range(_TRIES_WHEN_TOO_FAST):
            try:
                return await self.session.send(command_id, text, self.scene)
            except TooFast:
                await asyncio.sleep(limits.COMMANDS.interval / 1000)
        return await self.session.send(command_id, text, self.scene)


class Seats:
    def __init__(self, services: Services, service: str) -> None:
        self._tables = services.tables
        self._database = services.database
        self._service = service
        self._chosen: dict[str, str] = {}  # by account: the link that its private lines go to

    async def account(self, user: str) -> Account | None:
        return await self._database.read(account_of, self._service, user)

    async def link_of(self, chat: str) -> Link | None:
        found = await self._database.read(chats.links, service=self._service, chat=chat)
        return found[0] if found else None

    async def at(self, origin: Origin, link_id: str = "") -> Seat:
        """In a private chat, a button says which link it belongs to."""
        account = await self._known(origin)
        if origin.is_private:
            links = await self.links_of(origin)
            return await self.take(account, self._among(links, account, link_id))
        link = await self.link_of(origin.chat)
        if link is None or link_id not in ("", link.id):
            raise Refusal("bridge.not_linked")
        return await self.take(account, link)

    async def take(self, account: Account, link: Link) -> Seat:
        try:
            return Seat(link, await self._tables.session_at(login_of(account), link.table_id))
        except NotFound:
            raise Refusal("bridge.no_seat") from None

    def choose(self, seat: Seat) -> None:
        self._chosen[seat.session.login.account.id] = seat.link.id

    async def links_of(self, origin: Origin) -> list[Link]:
        account = await self._known(origin)
        links = await self._database.read(chats.open_to, self._service, account.id)
        if not links:
            raise Refusal("bridge.no_table")
        return links

    async def _known(self, origin: Origin) -> Account:
        account = await self.account(origin.user)
        if account is None:
            raise Refusal("bridge.who_are_you")
        return account

    def _among(self, links: list[Link], account: Account, link_id: str) -> Link:
        named = [link for link in links if link.id == (link_id or self._chosen.get(account.id))]
        found = named if link_id else named or links
        if len(found) > 1:
            raise WhichTable(found)
        if not found:
            raise Refusal("bridge.no_table")
        return found[0]
