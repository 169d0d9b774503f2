"""Browser sessions and API tokens. Only a hash of each secret is kept."""

from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import ColumnElement, Connection, delete, func, insert, or_, select

from tirada.store.db.schema import accounts, credentials, push_subscriptions
from tirada.store.people.accounts import Account, account_from

SESSION_DAYS = 365


@dataclass(frozen=True, slots=True)
class Login:
    """Who is asking, and by which session or token."""

    id: str
    account: Account
    is_token: bool


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    label: str
    created_at: int


def _hash(secret: str) -> str:
    # Secrets are long and random, so a fast hash is enough.
    return sha256(secret.encode(errors="replace")).hexdigest()


def _in_force(now: int) -> ColumnElement[bool]:
    return or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > now)


def create(
    connection: Connection, id: str, secret: str, account_id: str, now: int, label: str | None
) -> None:
    """A token if it has a label, and otherwise a session."""
    connection.execute(
        insert(credentials).values(
            id=id,
            secret_hash=_hash(secret),
            account_id=account_id,
            label=label,
            created_at=now,
            expires_at=now + SESSION_DAYS * 86_400_000 if label is None else None,
        )
    )


def login_for(connection: Connection, secret: str, now: int) -> Login | None:
    row = connection.execute(
        select(accounts, credentials.c.id.label("credential"), credentials.c.label)
        .join(credentials, credentials.c.account_id == accounts.c.id)
        .where(credentials.c.secret_hash == _hash(secret), _in_force(now))
    ).first()
    return None if row is None else Login(row.credential, account_from(row), row.label is not None)


def ended_among(connection: Connection, ids: Collection[str], now: int) -> set[str]:
    ended: set[str] = set()
    pending = list(ids)
    for start in range(0, len(pending), 1000):
        some = pending[start : start + 1000]
        live = credentials.c.id.in_(some), _in_force(now)
        # Counted first, since each row that is fetched takes the interpreter from the event loop.
        if connection.scalar(select(func.count()).where(*live)) != len(some):
            ended |= set(some) - set(connection.scalars(select(credentials.c.id).where(*live)))
    return ended


def tokens_of(connection: Connection, account_id: str) -> list[Token]:
    rows = connection.execute(
        select(credentials.c.id, credentials.c.label, credentials.c.created_at)
        .where(credentials.c.account_id == account_id, credentials.c.label.is_not(None))
        .order_by(credentials.c.created_at)
    )
    return [Token(*row) for row in rows]


def revoke(connection: Connection, account_id: str, id: str) -> list[str]:
    """Like the other ways to revoke, it returns the ids that it ended."""
    return _revoke(connection, credentials.c.account_id == account_id, credentials.c.id == id)


def revoke_all(connection: Connection, account_id: str, *, sparing: str = "") -> list[str]:
    return _revoke(connection, credentials.c.account_id == account_id, credentials.c.id != sparing)


def forget_expired(connection: Connection, now: int) -> list[str]:
    return _revoke(connection, credentials.c.expires_at <= now)


def _revoke(connection: Connection, *which: ColumnElement[bool]) -> list[str]:
    theirs = push_subscriptions.c.credential_id.in_(select(credentials.c.id).where(*which))
    connection.execute(delete(push_subscriptions).where(theirs))
    return list(connection.scalars(delete(credentials).where(*which).returning(credentials.c.id)))
