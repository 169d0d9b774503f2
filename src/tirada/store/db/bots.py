"""The bot that the owner has given for each service, how it fares, and which server runs it."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, insert, or_, select, update

from tirada.store.db import scrubbing
from tirada.store.db.schema import bots

SERVICES = ("discord", "telegram")


@dataclass(frozen=True, slots=True)
class BotAccount:
    service: str
    token: str = field(repr=False)
    revision: str  # new each time that it is saved, which starts it again
    site: str  # where links lead, if the server was given no public address
    name: str = ""  # this and its id are known once the service has taken the token
    user_id: str = ""
    problem: str = ""  # a key under `bridge.problem`


def everyone(connection: Connection) -> dict[str, BotAccount]:
    columns = (bots.c[name] for name in BotAccount.__slots__)
    return {row.service: BotAccount(*row) for row in connection.execute(select(*columns))}


def save(connection: Connection, bot: BotAccount) -> None:
    values = {name: getattr(bot, name) for name in BotAccount.__slots__}
    if not connection.execute(update(bots).where(bots.c.service == bot.service), values).rowcount:
        connection.execute(insert(bots).values(**values, holder="", held_until=0))
    scrubbing.require(connection, search_too=False)


def remove(connection: Connection, service: str) -> None:
    connection.execute(delete(bots).where(bots.c.service == service))
    scrubbing.require(connection, search_too=False)


def report(connection: Connection, revision: str, /, **columns: str) -> None:
    connection.execute(update(bots).where(bots.c.revision == revision).values(**columns))


def hold(connection: Connection, holder: str, now: int, until: int) -> set[str]:
    """The services whose bots that server may run until then, since no other does."""
    free = update(bots).where(or_(bots.c.holder == holder, bots.c.held_until < now))
    held = free.values(holder=holder, held_until=until).returning(bots.c.service)
    return set(connection.scalars(held))


def lock(connection: Connection, service: str) -> None:
    """Until the transaction ends."""
    connection.execute(select(bots.c.service).where(bots.c.service == service).with_for_update())
