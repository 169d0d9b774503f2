"""Where an account can be reached outside the page, and what it wants to hear there."""

from sqlalchemy import Connection, delete, select

from tirada.store.db import scrubbing
from tirada.store.db.engines import insert_rows
from tirada.store.db.schema import contacts, notice_choices


def of_account(connection: Connection, account_id: str) -> dict[str, str]:
    """Its address on each channel."""
    its = select(contacts.c.channel, contacts.c.address).where(contacts.c.account_id == account_id)
    return {row.channel: row.address for row in connection.execute(its)}


def accounts_at(connection: Connection, channel: str, address: str) -> list[str]:
    there = contacts.c.channel == channel, contacts.c.address == address
    return list(connection.scalars(select(contacts.c.account_id).where(*there)))


def put(connection: Connection, account_id: str, channel: str, address: str) -> None:
    replacing = "(account_id, channel) DO UPDATE SET address = excluded.address"
    insert_rows(connection, contacts, [(account_id, channel, address)], replacing)


def remove(connection: Connection, account_id: str, channel: str) -> None:
    that = contacts.c.account_id == account_id, contacts.c.channel == channel
    connection.execute(delete(contacts).where(*that))
    scrubbing.require(connection, search_too=False)


def choices_of(connection: Connection, account_id: str) -> str | None:
    its = select(notice_choices.c.data).where(notice_choices.c.account_id == account_id)
    found: str | None = connection.scalar(its)
    return found


def put_choices(connection: Connection, account_id: str, data: str) -> None:
    replacing = "(account_id) DO UPDATE SET data = excluded.data"
    insert_rows(connection, notice_choices, [(account_id, data)], replacing)
