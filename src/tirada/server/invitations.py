"""Invitation links, which are the only way to a seat and, the owner aside, to an account."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Connection

from tirada.language import Language, Refusal, phrase, say
from tirada.server import demo, limits, passwords
from tirada.server.accounts import register
from tirada.server.refusals import Forbidden, NotFound
from tirada.server.rooms import Rooms
from tirada.server.sources import new_id, new_secret, now, sources
from tirada.server.tables import name_of
from tirada.server.visits import Visit
from tirada.store import Database, accounts, seats
from tirada.store.accounts import Account
from tirada.store.credentials import Login
from tirada.store.seats import Invitation
from tirada.table import membership
from tirada.table.records import Member, Role
from tirada.table.words import valid_name

MOST_INVITATIONS = 100

logger = logging.getLogger("tirada.server")


@dataclass(frozen=True, slots=True)
class Welcome:
    """What whoever holds a link may know before they join."""

    invitation: Invitation
    table_name: str
    game: str
    seat_name: str | None


class Invitations:
    def __init__(self, database: Database, rooms: Rooms) -> None:
        self._database = database
        self._rooms = rooms

    async def create(self, visit: Visit, role: Role) -> Invitation:
        if len(await self.of_table(visit)) >= MOST_INVITATIONS:
            raise Refusal("invitation.too_many", most=MOST_INVITATIONS)
        invitation = Invitation(new_secret(), visit.table_id, Role(role))
        await visit.write(lambda connection: seats.invite(connection, invitation, now()))
        try:
            await visit.require_gm_still()
        except (Forbidden, NotFound):
            await self._database.write(seats.revoke_invitation, visit.table_id, invitation.token)
            raise
        return invitation

    async def of_table(self, visit: Visit) -> list[Invitation]:
        visit.require_gm()
        links = await self._database.read(seats.invitations_to, visit.table_id)
        await visit.require_gm_still()  # or these may be the links that were renewed against them
        return links

    async def revoke(self, visit: Visit, token: str) -> None:
        visit.require_gm()
        await self._database.write(seats.revoke_invitation, visit.table_id, token)

    async def welcome(self, token: str) -> Welcome:
        invitation = await self._find(token)
        state = (await self._rooms.open(invitation.table_id)).moment.state
        seat = state.get(Member, invitation.member_id or "")
        return Welcome(invitation, name_of(state), state.game.id, seat.name if seat else None)

    async def accept(self, token: str, login: Login, name: str | None = None) -> str:
        """Seat an account, by its own name unless it gives another. Returns the table's id."""
        invitation, account = await self._find(token), login.account
        if not await self._database.read(seats.member_of, invitation.table_id, account.id):
            await self._seat(invitation, account, name or account.name, first=None)
        return invitation.table_id

    async def sign_up(
        self, token: str, name: str, password: str, language: Language, address: str
    ) -> tuple[str, str]:
        """An account and its seat, or neither. Returns its session's secret and the table's id."""
        invitation = await self._find(token)
        account = Account(new_id(), valid_name(name), language)
        await limits.require(self._database, {f"sign-up at {address}": limits.SIGN_UPS})
        return await self._seat_newcomer(invitation, account, await passwords.hashed(password))

    async def enter_as_guest(self, token: str, language: Language, address: str) -> tuple[str, str]:
        """Like `sign_up`, with a made-up name and no password."""
        invitation = await self._find(token)
        if not invitation.for_guests:
            raise NotFound("invitation.unknown")
        await limits.require(self._database, {f"sign-up at {address}": limits.SIGN_UPS})
        span = 100
        while True:
            name = say(phrase("invitation.guest", number=1 + secrets.randbelow(span)), language)
            if not await self._database.read(accounts.named, name):
                guest = Account(new_id(), name, language, is_guest=True)
                return await self._seat_newcomer(invitation, guest, None)
            span *= 2

    async def _find(self, token: str) -> Invitation:
        invitation = await self._database.read(seats.invitation, token)
        if invitation is None:
            raise NotFound("invitation.unknown")
        return invitation

    async def _seat_newcomer(
        self, invitation: Invitation, account: Account, password_hash: str | None
    ) -> tuple[str, str]:
        secret = new_secret()
        await self._seat(
            invitation,
            account,
            account.name,
            first=lambda connection: register(connection, account, password_hash, secret),
        )
        return secret, invitation.table_id

    async def _seat(
        self,
        invitation: Invitation,
        account: Account,
        name: str,
        first: Callable[[Connection], None] | None,
    ) -> None:
        table_id, member_id = invitation.table_id, invitation.member_id or new_id()

        def take_seat(connection: Connection, seq: int) -> None:
            if invitation.member_id:
                in_force = seats.revoke_invitation(connection, table_id, invitation.token)
            else:
                in_force = seats.invitation(connection, invitation.token) is not None
            if not in_force:
                raise NotFound("invitation.unknown")
            if first:
                first(connection)
            seats.seat(connection, table_id, member_id, account.id, seq)

        room = await self._rooms.open(table_id)
        if invitation.member_id:
            await self._database.write(take_seat, room.moment.seq)
        else:
            await room.record(
                lambda state: membership.join(state, member_id, name, invitation.role, sources()),
                also=take_seat,
            )
        if invitation.for_guests and invitation.role is Role.PLAYER:
            await demo.welcome(room, name, account.language)
        logger.info("Account %s took a seat at table %s", account.id, table_id)
