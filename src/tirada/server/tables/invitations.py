"""Invitation links, which are the only way to a seat and, the owner aside, to an account."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from tirada.language import Language, Refusal, phrase, say
from tirada.server.accounts import passwords
from tirada.server.accounts.logins import register
from tirada.server.accounts.sent_forms import SentForm
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.common.sources import new_id, now, sources
from tirada.server.live.member_session import MemberSession
from tirada.server.live.rooms import Rooms
from tirada.server.tables import demo
from tirada.server.tables.directory import name_of
from tirada.store import Database
from tirada.store.people import accounts, past_seats, seats
from tirada.store.people.accounts import Account
from tirada.store.people.credentials import Login
from tirada.store.people.seats import Invitation
from tirada.table.characters import membership
from tirada.table.model.events import Entry
from tirada.table.model.records import Member, Role
from tirada.table.model.state import State
from tirada.table.syntax.words import valid_name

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

    async def create(
        self, session: MemberSession, role: Role, form: SentForm | None = None
    ) -> Invitation:
        sent = form or SentForm()
        invitation = Invitation(sent.secret, session.table_id, Role(role))

        def store(connection: Connection) -> None:
            sent.take_effect(connection)
            seats.invite(connection, invitation, now())

        async def invite() -> None:
            if len(await self.of_table(session)) >= MOST_INVITATIONS:
                raise Refusal("invitation.too_many", most=MOST_INVITATIONS)
            await session.write(store)

        await sent.once(self._database, invite)
        try:
            await session.require_gm_still()
        except (Forbidden, NotFound):
            await self._database.write(seats.revoke_invitation, session.table_id, invitation.token)
            raise
        return invitation

    async def of_table(self, session: MemberSession) -> list[Invitation]:
        session.require_gm()
        links = await self._database.read(seats.invitations_to, session.table_id)
        await session.require_gm_still()  # or these may be the links that were renewed against them
        return links

    async def revoke(self, session: MemberSession, token: str) -> None:
        session.require_gm()
        await self._database.write(seats.revoke_invitation, session.table_id, token)

    async def welcome(self, token: str) -> Welcome:
        invitation = await self._find(token)
        state = (await self._rooms.open(invitation.table_id)).current.state
        seat = state.get(Member, invitation.member_id or "")
        return Welcome(invitation, name_of(state), state.game.id, seat.name if seat else None)

    async def is_for_guests(self, token: str) -> bool:
        invitation = await self._database.read(seats.invitation, token)
        return invitation is not None and invitation.for_guests

    async def accept(
        self, token: str, login: Login, name: str | None = None, form: SentForm | None = None
    ) -> str:
        """Seat an account, by its own name unless it gives another. Returns the table's id."""
        form, name = form or SentForm(), name or login.account.name
        seat = partial(self._seat_account, token, login.account, name, form)
        return await form.once(self._database, seat) or (await self._find(token)).table_id

    async def sign_up(
        self,
        token: str,
        name: str,
        password: str,
        language: Language,
        address: str,
        form: SentForm | None = None,
    ) -> tuple[str, str]:
        """An account and its seat, or neither. Returns its session's secret and the table's id."""
        sent = form or SentForm()

        async def seat() -> None:
            invitation = await self._find(token)
            account = Account(new_id(), valid_name(name), language)
            await limits.require(self._database, {f"sign-up at {address}": limits.SIGN_UPS})
            await self._seat_newcomer(invitation, account, await passwords.hashed(password), sent)

        return sent.secret, await sent.once(self._database, seat)

    async def enter_as_guest(
        self, token: str, language: Language, address: str, form: SentForm | None = None
    ) -> tuple[str, str]:
        """Like `sign_up`, with a made-up name and no password."""
        sent = form or SentForm()

        async def seat() -> None:
            invitation = await self._find(token)
            if not invitation.for_guests:
                raise NotFound("invitation.unknown")
            await limits.require(self._database, {f"sign-up at {address}": limits.SIGN_UPS})
            guest = Account(new_id(), await self._guest_name(language), language, is_guest=True)
            await self._seat_newcomer(invitation, guest, None, sent)

        return sent.secret, await sent.once(self._database, seat)

    async def _guest_name(self, language: Language) -> str:
        span = 100
        while True:
            name = say(phrase("invitation.guest", number=1 + secrets.randbelow(span)), language)
            if not await self._database.read(accounts.named, name):
                return name
            span *= 2

    async def _find(self, token: str) -> Invitation:
        invitation = await self._database.read(seats.invitation, token)
        if invitation is None:
            raise NotFound("invitation.unknown")
        return invitation

    async def _seat_account(self, token: str, account: Account, name: str, form: SentForm) -> None:
        invitation, read = await self._find(token), self._database.read
        table_id = invitation.table_id

        def admit(connection: Connection) -> None:
            form.take_effect(connection, table_id)
            accounts.require_standing(connection, account.id)

        if member_id := await read(seats.member_of, table_id, account.id):
            if invitation.is_for_new_players:
                await (await self._rooms.open(table_id)).record(
                    lambda state: membership.start_playing(state, member_id, sources()),
                    also=lambda connection, _: _use(connection, invitation),
                )
        else:
            past = (await read(past_seats.of_account, account.id)).get(table_id)
            await self._seat(invitation, account, name, admit, past.member_id if past else None)

    async def _seat_newcomer(
        self, invitation: Invitation, account: Account, password_hash: str | None, form: SentForm
    ) -> None:
        def admit(connection: Connection) -> None:
            form.take_effect(connection, invitation.table_id)
            register(connection, account, password_hash, form.secret)

        await self._seat(invitation, account, account.name, admit)

    async def _seat(
        self,
        invitation: Invitation,
        account: Account,
        name: str,
        admit: Callable[[Connection], None],
        old_seat: str | None = None,
    ) -> None:
        table_id, member_id = invitation.table_id, invitation.member_id or old_seat or new_id()
        returning = member_id == old_seat

        def take_seat(connection: Connection, seq: int) -> None:
            _use(connection, invitation)
            admit(connection)
            seats.seat(connection, table_id, member_id, account.id, seq)
            if returning:
                past_seats.forget(connection, table_id, account.id)

        def join(state: State) -> Entry:
            role = invitation.role
            return membership.join(state, member_id, name, role, sources(), returning=returning)

        room = await self._rooms.open(table_id)
        if invitation.member_id:
            await self._database.write(take_seat, room.current.seq)
        else:
            await room.record(join, also=take_seat)
        if invitation.for_guests and invitation.role is Role.PLAYER and not returning:
            await demo.welcome(room, name, account.language)
        logger.info("Account %s took a seat at table %s", account.id, table_id)


def _use(connection: Connection, invitation: Invitation) -> None:
    """It may have been revoked since it was read. One for an old seat works once."""
    if invitation.member_id:
        in_force = seats.revoke_invitation(connection, invitation.table_id, invitation.token)
    else:
        in_force = seats.invitation(connection, invitation.token) is not None
    if not in_force:
        raise NotFound("invitation.unknown")
