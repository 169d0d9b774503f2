"""The browsers that asked for Web Push. A subscription ends with the session that made it."""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select

from tirada.language import Language
from tirada.store.db.engines import upsert
from tirada.store.db.schema import accounts, credentials, push_subscriptions, seats


@dataclass(frozen=True, slots=True)
class Subscription:
    endpoint: str
    p256dh: str
    auth: str


def subscribe(connection: Connection, credential_id: str, subscription: Subscription) -> None:
    """A session is one browser, so this replaces whatever it had."""
    unsubscribe(connection, credential_id)
    values = {**asdict(subscription), "credential_id": credential_id}
    connection.execute(
        upsert(connection, push_subscriptions)
        .values(values)
        .on_conflict_do_update(index_elements=["endpoint"], set_=values)
    )


def unsubscribe(connection: Connection, credential_id: str) -> None:
    its = push_subscriptions.c.credential_id == credential_id
    connection.execute(delete(push_subscriptions).where(its))


def forget(connection: Connection, endpoint: str) -> None:
    connection.execute(delete(push_subscriptions).where(push_subscriptions.c.endpoint == endpoint))


def of_member(
    connection: Connection, table_id: str, member_id: str
) -> list[tuple[Subscription, Language]]:
    rows = connection.execute(
        select(push_subscriptions, accounts.c.language)
        .join(credentials, credentials.c.id == push_subscriptions.c.credential_id)
        .join(accounts, accounts.c.id == credentials.c.account_id)
        .join(seats, seats.c.account_id == accounts.c.id)
        .where(seats.c.table_id == table_id, seats.c.member_id == member_id)
    )
    return [(Subscription(it.endpoint, it.p256dh, it.auth), Language(it.language)) for it in rows]
