"""Creating and deleting tables, listing one's own, and going in."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from tirada.games import game_named
from tirada.language import Refusal, fold
from tirada.server.accounts.logins import Accounts
from tirada.server.accounts.sent_forms import SentForm
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound, Unseated
from tirada.server.common.sources import new_id, now, sources
from tirada.server.live.member_session import MemberSession
from tirada.server.live.room import Room
from tirada.server.live.rooms import Rooms
from tirada.server.queries.pool import Queries
from tirada.store import Database
from tirada.store.log import deletion, table_log
from tirada.store.log.table_log import NewerTable
from tirada.store.people import accounts, past_seats, seats
from tirada.store.people.credentials import Login
from tirada.store.posts.history import MANY_UNREAD
from tirada.table.characters import membership
from tirada.table.model.events import FORMAT, Dropped, Entry
from tirada.table.model.records import TABLE, Campaign, Member, Role
from tirada.table.model.state import State, key_of
from tirada.table.turns import waiting

logger = logging.getLogger("tirada.server")


@dataclass(frozen=True, slots=True)
class TableSummary:
    id: str
    name: str
    game: str
    role: Role
    my_turn: bool
    unread: int  # at most MANY_UNREAD


@dataclass(frozen=True, slots=True)
class Seats:
    """An account's."""

    sessions: list[MemberSession]
    too_new: int  # how many more are at tables that a later release has written to

    async def summaries(self) -> list[TableSummary]:
        """Those that wait for me come first, and then those with something unread."""
        found = [await summary_of(session) for session in self.sessions]
        return sorted(found, key=lambda it: (not it.my_turn, not it.unread, fold(it.name)))


def heirs_of(connection: Connection, table_id: str, state: State, gm_id: str) -> list[Member]:
    """Those who could take over from that GM. A seat that nobody has claimed could not."""
    seated = seats.members_with_accounts(connection, table_id) - {gm_id}
    return [member for member in state.all(Member).values() if member.id in seated]


async def erase_table(room: Room, check: Callable[[State], None] = lambda _: None) -> None:
    """For good. Its last entry unseats everyone, which ends their connections everywhere."""

    def unseat_everyone(state: State) -> Entry:
        check(state)
        gone = tuple(Dropped(key_of(member)) for member in state.all(Member).values())
        return Entry(FORMAT, new_id(), now(), gone)

    await room.record(unseat_everyone, also=partial(deletion.erase_up_to, table_id=room.table_id))


def name_of(state: State) -> str:
    return state.all(Campaign)[TABLE].name


class Tables:
    def __init__(
        self, database: Database, accounts: Accounts, rooms: Rooms, queries: Queries
    ) -> None:
        self._database = database
        self._accounts = accounts
        self._rooms = rooms
        self._queries = queries

    async def require_creator(self, login: Login) -> None:
        if not await self._accounts.may_create_tables(login.account):
            raise Forbidden("server.may_not_create")
        await limits.require(self._database, {f"tables of {login.account.id}": limits.NEW_TABLES})

    async def create(self, login: Login, name: str, game: str, form: SentForm | None = None) -> str:
        form = form or SentForm()
        return await form.once(self._database, partial(self._create, login, name, game, form))

    async def delete(self, session: MemberSession, typed_name: str) -> None:
        def require_consent(state: State) -> None:
            session.require_gm()
            if fold(typed_name) != fold(name_of(state)):
                raise Refusal("server.name_to_delete", name=name_of(state))

        await erase_table(await self._rooms.open(session.table_id), require_consent)
        logger.info("Account %s deleted table %s", session.login.account.id, session.table_id)

    async def session_at(self, login: Login, table_id: str) -> MemberSession:
        member_id = await self._database.read(seats.member_of, table_id, login.account.id)
        if session := member_id and await self._enter(login, table_id, member_id):
            return session
        if lost := (await self._database.read(past_seats.of_account, login.account.id)).get(
            table_id
        ):
            raise Unseated(lost)
        raise NotFound("server.no_such_table")

    async def seats_of(self, login: Login) -> Seats:
        sessions, too_new = [], 0
        for seat in (await self._database.read(seats.seats_of, login.account.id)).items():
            try:
                if session := await self._enter(login, *seat):
                    sessions.append(session)
            except NewerTable:
                too_new += 1
        return Seats(sessions, too_new)

    async def overview(self, login: Login) -> list[TableSummary]:
        return await (await self.seats_of(login)).summaries()

    async def heirs(self, session: MemberSession) -> list[Member]:
        return await self._database.read(
            heirs_of, session.table_id, session.state, session.member.id
        )

    async def _create(self, login: Login, name: str, game: str, form: SentForm) -> None:
        await self.require_creator(login)
        table_id, gm_id, empty = new_id(), new_id(), State(game_named(game))
        entry = membership.open_table(empty, name, gm_id, login.account.name, sources())

        def found(connection: Connection) -> None:
            form.take_effect(connection, table_id)
            accounts.require_standing(connection, login.account.id)
            state = table_log.extend(connection, table_id, 0, empty, [entry])
            table_log.create_table(connection, table_id, state)
            seats.seat(connection, table_id, gm_id, login.account.id, seq=1)

        await self._database.write(found)
        logger.info("Account %s created table %s", login.account.id, table_id)

    async def _enter(self, login: Login, table_id: str, member_id: str) -> MemberSession | None:
        room = await self._rooms.open(table_id)
        if room.current.state.get(Member, member_id) is None:
            return None
        return MemberSession(room, self._queries, login, member_id, member_id)


async def summary_of(session: MemberSession) -> TableSummary:
    state, member = session.state, session.member
    my_turn = bool(waiting.owes(state, member))
    unread = min(sum((await session.unread()).values()), MANY_UNREAD)
    return TableSummary(
        session.table_id, name_of(state), state.game.id, member.role, my_turn, unread
    )
