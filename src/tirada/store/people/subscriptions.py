"""The browsers that asked for Web Push. A subscription ends with the session that made it."""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select

from tirada.store.db.engines import upsert
from tirada.store.db.schema import credentials, push_subscriptions


@dataclass(frozen=True, slots=True)
class Subscription:
    endpoint: str
    p256dh: str
    auth: str
    origin: str | None = None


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


def of_account(connection: Connection, account_id: str) -> dict[str, Subscription]:
    """By session."""
    rows = connection.execute(
        select(push_subscriptions)
        .join(credentials, credentials.c.id == push_subscriptions.c.credential_id)
        .where(credentials.c.account_id == account_id)
    )
    return {
        it.credential_id: Subscription(it.endpoint, it.p256dh, it.auth, it.origin) for it in rows
    }
