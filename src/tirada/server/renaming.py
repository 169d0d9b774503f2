"""Changing one's name, on the server and at every table."""

from functools import partial

from tirada.server import limits
from tirada.server.accounts import require_session
from tirada.server.sources import sources
from tirada.server.tables import Tables
from tirada.store import Database, accounts
from tirada.store.credentials import Login
from tirada.table.characters import membership
from tirada.table.syntax.words import valid_name


async def rename(database: Database, tables: Tables, login: Login, name: str) -> None:
    """Each table is asked first, so that one where the name is taken leaves all unchanged."""
    require_session(login)
    name, account_id = valid_name(name), login.account.id
    await limits.require(database, {f"names of {account_id}": limits.NEW_NAMES})
    visits = (await tables.seats_of(login)).visits
    changes = [partial(membership.rename, id=visit.member.id, name=name) for visit in visits]
    for visit, change in zip(visits, changes, strict=True):
        change(visit.state, sources=sources())
    await database.write(accounts.rename, account_id, name)
    for visit, change in zip(visits, changes, strict=True):
        await visit.record(partial(change, sources=sources()))
