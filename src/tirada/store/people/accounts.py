"""People who can log in to this server."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from tirada.language import Language, Refusal, fold
from tirada.store.db import scrubbing
from tirada.store.db.engines import upsert
from tirada.store.db.schema import (
    accounts,
    chat_copies,
    contacts,
    notice_choices,
    one_use_links,
    private_chats,
)
from tirada.store.people import outbox


@dataclass(frozen=True, slots=True)
class Account:
    id: str
    name: str
    language: Language
    is_owner: bool = False
    may_create: bool = False
    is_guest: bool = False  # has no password, and so only the session it began with


def account_from(row: Row[*tuple[Any, ...]]) -> Account:
    is_guest = row.password_hash is None
    return Account(row.id, row.name, Language(row.language), row.is_owner, row.may_create, is_guest)


def create(connection: Connection, account: Account, password_hash: str | None) -> None:
    created = connection.execute(
        upsert(connection, accounts)
        .values(
            id=account.id,
            name=account.name,
            folded_name=fold(account.name),
            password_hash=password_hash,
            language=account.language.value,
            is_owner=account.is_owner,
            may_create=account.may_create,
        )
        .on_conflict_do_nothing()
        .returning(accounts.c.id)
    ).all()
    if not created:
        raise Refusal("account.name_taken", name=account.name)


def named(connection: Connection, name: str) -> tuple[Account, str | None] | None:
    """The account and its password's hash."""
    row = connection.execute(select(accounts).where(accounts.c.folded_name == fold(name))).first()
    return None if row is None else (account_from(row), row.password_hash)


def hold(connection: Connection, account_id: str) -> str | None:
    """Its password's hash, which cannot change until the transaction ends."""
    its_hash = select(accounts.c.password_hash).where(accounts.c.id == account_id)
    found: str | None = connection.scalar(its_hash.with_for_update())
    return found


def with_id(connection: Connection, account_id: str) -> Account | None:
    row = connection.execute(select(accounts).where(accounts.c.id == account_id)).first()
    return None if row is None else account_from(row)


def require_standing(connection: Connection, account_id: str) -> None:
    """Before giving it a seat, which deleting it at the same moment would miss."""
    hold(connection, account_id)
    if with_id(connection, account_id) is None:
        raise Refusal("account.unknown")


def rename(connection: Connection, account_id: str, name: str) -> None:
    other = named(connection, name)
    if other and other[0].id != account_id:
        raise Refusal("account.name_in_use", name=name)
    change(connection, account_id, name=name, folded_name=fold(name))


def erase(connection: Connection, account_id: str) -> None:
    connection.execute(delete(accounts).where(accounts.c.id == account_id))
    for table in (contacts, notice_choices, one_use_links, private_chats, chat_copies):
        connection.execute(delete(table).where(table.c.account_id == account_id))
    outbox.cancel_digest(connection, account_id)
    scrubbing.require(connection, search_too=False)


def everyone(connection: Connection) -> list[Account]:
    rows = connection.execute(select(accounts).order_by(accounts.c.folded_name))
    return [account_from(row) for row in rows]


def has_owner(connection: Connection) -> bool:
    return connection.scalar(select(accounts.c.id).where(accounts.c.is_owner).limit(1)) is not None


def change(connection: Connection, /, account_id: str, **columns: str | bool) -> None:
    connection.execute(update(accounts).where(accounts.c.id == account_id).values(**columns))
