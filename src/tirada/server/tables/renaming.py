"""Changing one's name, on the server and at every table."""

from functools import partial

from tirada.server.accounts.logins import require_session
from tirada.server.common import limits
from tirada.server.common.sources import sources
from tirada.server.tables.directory import Tables
from tirada.store import Database
from tirada.store.people import accounts
from tirada.store.people.credentials import Login
from tirada.table.characters import membership
from tirada.table.syntax.words import valid_name


async def rename(database: Database, tables: Tables, login: Login, name: str) -> None:
    """Each table is asked first, so that one where the name is taken leaves all unchanged."""
    require_session(login)
    name, account_id = valid_name(name), login.account.id
    await limits.require(database, {f"names of {account_id}": limits.NEW_NAMES})
    sessions = (await tables.seats_of(login)).sessions
    changes = [partial(membership.rename, id=session.member.id, name=name) for session in sessions]
    for session, change in zip(sessions, changes, strict=True):
        change(session.state, sources=sources())
    await database.write(accounts.rename, account_id, name)
    for session, change in zip(sessions, changes, strict=True):
        await session.record(partial(change, sources=sources()))
