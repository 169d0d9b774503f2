"""Chats on other services: the ones linked to a scene, and each account's own with the bot."""

from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from tirada.store.db import scrubbing
from tirada.store.db.schema import chat_copies, chat_links, contacts, entries, private_chats, seats
from tirada.store.people import contacts as addresses


@dataclass(frozen=True, slots=True)
class Link:
    id: str
    service: str
    chat: str
    title: str
    table_id: str
    scene: str
    language: str
    key: str  # starts its lines' command ids. No member knows it, so none can pose as the chat
    problem: str  # a key under `bridge.problem`
    seq: int  # the last entry that the chat has been shown
    heard: int  # the last message of the chat that has been dealt with


def add(connection: Connection, link: Link) -> None:
    connection.execute(insert(chat_links).values(asdict(link)))


def change(connection: Connection, link_id: str, /, **columns: str | int) -> None:
    connection.execute(update(chat_links).where(chat_links.c.id == link_id).values(**columns))


def remove(connection: Connection, link_id: str) -> None:
    connection.execute(delete(chat_links).where(chat_links.c.id == link_id))
    forget_copies(connection, link_id)
    scrubbing.require(connection, search_too=False)


def forget_copies(connection: Connection, link_id: str) -> None:
    connection.execute(delete(chat_copies).where(chat_copies.c.link == link_id))


def links(connection: Connection, /, **wanted: str) -> list[Link]:
    return _links(connection, *(chat_links.c[name] == value for name, value in wanted.items()))


def behind(connection: Connection, service: str) -> list[Link]:
    """Those whose tables have entries that they have yet to be shown."""
    later = entries.c.table_id == chat_links.c.table_id, entries.c.seq > chat_links.c.seq
    is_behind = select(entries.c.seq).where(*later).exists()
    return _links(connection, chat_links.c.service == service, is_behind)


def open_to(connection: Connection, service: str, account_id: str) -> list[Link]:
    """Those of the tables where the account sits."""
    tables = select(seats.c.table_id).where(seats.c.account_id == account_id)
    return _links(connection, chat_links.c.service == service, chat_links.c.table_id.in_(tables))


def _links(connection: Connection, *which: ColumnElement[bool]) -> list[Link]:
    rows = connection.execute(select(chat_links).where(*which).order_by(chat_links.c.title))
    return [Link(**row) for row in rows.mappings()]


def players(connection: Connection, link: Link) -> list[tuple[str, str, str]]:
    """The member, the account and the service's user, of each one who has linked theirs."""
    found = (
        select(seats.c.member_id, seats.c.account_id, contacts.c.address)
        .join(contacts, contacts.c.account_id == seats.c.account_id)
        .where(seats.c.table_id == link.table_id, contacts.c.channel == link.service)
    )
    return [(member, account, user) for member, account, user in connection.execute(found)]


def introduce(connection: Connection, account_id: str, service: str, user: str, heard: int) -> None:
    """From now on, that user of the service acts as the account."""
    forget(connection, account_id, service)
    addresses.put(connection, account_id, service, user)
    values = {"account_id": account_id, "service": service, "heard": heard}
    connection.execute(insert(private_chats).values(values))


def forget(connection: Connection, account_id: str, service: str) -> None:
    if service in addresses.of_account(connection, account_id):
        addresses.remove(connection, account_id, service)
    connection.execute(delete(private_chats).where(*_private(account_id, service)))
    there = chat_copies.c.link.in_(select(chat_links.c.id).where(chat_links.c.service == service))
    connection.execute(delete(chat_copies).where(chat_copies.c.account_id == account_id, there))


def heard_in_private(connection: Connection, service: str, user: str = "") -> dict[str, int]:
    """The last message dealt with, of that user or of each."""
    theirs = contacts.c.account_id == private_chats.c.account_id
    found = select(contacts.c.address, private_chats.c.heard).join(private_chats, theirs)
    found = found.where(contacts.c.channel == service, private_chats.c.service == service)
    rows = connection.execute(found.where(contacts.c.address == user) if user else found)
    return {row.address: row.heard for row in rows}


def hear_in_private(connection: Connection, account_id: str, service: str, message: int) -> None:
    that = _private(account_id, service)
    connection.execute(update(private_chats).where(*that).values(heard=message))


def _private(account_id: str, service: str) -> tuple[ColumnElement[bool], ...]:
    return private_chats.c.account_id == account_id, private_chats.c.service == service
