"""Deleting an account: by its holder, or by the server's owner."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection

from tirada.language import Refusal, fold
from tirada.server.accounts.logins import Accounts, require_owner, require_session
from tirada.server.common.refusals import NotFound
from tirada.server.erasure.seat_eraser import SeatEraser
from tirada.server.live.rooms import Rooms
from tirada.server.tables.directory import heirs_of, name_of
from tirada.store import Database
from tirada.store.log.table_log import NewerTable
from tirada.store.people import accounts, credentials, past_seats, seats
from tirada.store.people.accounts import Account
from tirada.store.people.credentials import Login
from tirada.store.people.past_seats import NO_HEIR
from tirada.table.characters import membership
from tirada.table.model.records import Member

logger = logging.getLogger("tirada.server")


@dataclass(frozen=True, slots=True)
class Bequest:
    """A table that has no other GM, and those who could take it over."""

    table_id: str
    name: str
    heirs: list[Member]


@dataclass(frozen=True, slots=True)
class Wishes:
    erase_posts: bool
    heirs: Mapping[str, str]  # by table: a member, or NO_HEIR to delete it


class AccountRemoval:
    def __init__(
        self, database: Database, accounts: Accounts, rooms: Rooms, eraser: SeatEraser
    ) -> None:
        self._database = database
        self._accounts = accounts
        self._rooms = rooms
        self._eraser = eraser

    async def other_account(self, login: Login, account_id: str) -> Account:
        """For the server's owner."""
        require_owner(login)
        account = await self._database.read(accounts.with_id, account_id)
        if account is None or account.is_owner:
            raise NotFound("account.unknown")
        return account

    async def bequests(self, account: Account) -> list[Bequest]:
        found = []
        for table_id, member_id in (await self._database.read(seats.seats_of, account.id)).items():
            try:
                state = (await self._rooms.open(table_id)).current.state
            except NewerTable:
                continue  # its seat is erased after the upgrade
            member = state.get(Member, member_id)
            if member and membership.is_last_gm(state.all(Member), member):
                heirs = await self._database.read(heirs_of, table_id, state, member_id)
                found.append(Bequest(table_id, name_of(state), heirs))
        return found

    async def remove_own(self, login: Login, password: str, address: str, wishes: Wishes) -> None:
        require_session(login)
        await self._accounts.confirm_password(login, password, address)
        await self._remove(login.account, wishes)

    async def remove_other(
        self, login: Login, account_id: str, typed_name: str, wishes: Wishes
    ) -> None:
        account = await self.other_account(login, account_id)
        if fold(typed_name.strip()) != fold(account.name):
            raise Refusal("account.name_to_remove", name=account.name)
        await self._remove(account, wishes)

    async def _remove(self, account: Account, wishes: Wishes) -> None:
        """One transaction ends the account and notes what its tables have yet to erase."""
        heirs = {it.table_id: _heir(it, wishes) for it in await self.bequests(account)}

        def remove(connection: Connection) -> list[str]:
            accounts.hold(connection, account.id)
            past_seats.mark_for_erasure(connection, account, wishes.erase_posts, heirs)
            accounts.erase(connection, account.id)
            return credentials.revoke_all(connection, account.id)

        self._rooms.end_logins(await self._database.write(remove))
        logger.info("Account %s was deleted", account.id)
        await self._eraser.catch_up()


def _heir(bequest: Bequest, wishes: Wishes) -> str:
    chosen = wishes.heirs.get(bequest.table_id, "" if bequest.heirs else NO_HEIR)
    if chosen not in (NO_HEIR, *(each.id for each in bequest.heirs)):
        raise Refusal("account.needs_heir", table=bequest.name)
    return chosen
