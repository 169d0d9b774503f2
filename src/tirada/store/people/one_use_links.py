"""Links and codes that work once, for a while. Only a hash of each is kept."""

from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from tirada.store.db.schema import one_use_links as links


class Grant(NamedTuple):
    account_id: str
    detail: str = ""


def create(connection: Connection, secret: str, purpose: str, grant: Grant, until: int) -> None:
    """An account has one for each purpose, so the one before stops working."""
    forget(connection, grant.account_id, purpose)
    values = {"secret_hash": _hash(secret), "purpose": purpose, "expires_at": until}
    connection.execute(insert(links).values(**values, **grant._asdict()))


def find(connection: Connection, secret: str, purpose: str, now: int) -> Grant | None:
    found = select(links.c.account_id, links.c.detail).where(*_in_force(secret, purpose, now))
    row = connection.execute(found).first()
    return None if row is None else Grant(*row)


def take(connection: Connection, secret: str, purpose: str, now: int) -> Grant | None:
    """Of several who try, one gets it."""
    taken = delete(links).where(*_in_force(secret, purpose, now))
    row = connection.execute(taken.returning(links.c.account_id, links.c.detail)).first()
    return None if row is None else Grant(*row)


def forget(connection: Connection, account_id: str, purpose: str | None = None) -> None:
    which = [links.c.purpose == purpose] if purpose else []
    connection.execute(delete(links).where(links.c.account_id == account_id, *which))


def forget_expired(connection: Connection, now: int) -> None:
    connection.execute(delete(links).where(links.c.expires_at <= now))


def _hash(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def _in_force(secret: str, purpose: str, now: int) -> tuple[ColumnElement[bool], ...]:
    is_it = links.c.secret_hash == _hash(secret)
    return is_it, links.c.purpose == purpose, links.c.expires_at > now
