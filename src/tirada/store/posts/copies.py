"""Which messages of a chat hold which posts, and which posts came from which message."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select

from tirada.store.db import locks
from tirada.store.db.engines import insert_rows
from tirada.store.db.positions import seq_at
from tirada.store.db.schema import chat_copies, chat_links, entries, posts
from tirada.store.log import table_log
from tirada.store.log.appends import command_key


class Shelf(NamedTuple):
    """Where copies stand: in a link's chat or, with an account, in its private one."""

    table_id: str
    link: str
    account_id: str = ""


class Bundle(NamedTuple):
    """Posts that were sent together: several in one message, or a long one in several."""

    posts: tuple[str, ...]
    messages: dict[int, str]  # in order, each with a digest of what it shows


def bundle_of(connection: Connection, shelf: Shelf, post_id: str) -> Bundle | None:
    its = select(chat_copies.c.message, chat_copies.c.digest).order_by(chat_copies.c.message)
    rows = connection.execute(its.where(*_on(shelf), chat_copies.c.post_id == post_id))
    messages = {row.message: row.digest for row in rows}
    return Bundle(posts_in(connection, shelf, min(messages)), messages) if messages else None


def posts_in(connection: Connection, shelf: Shelf, message: int) -> tuple[str, ...]:
    held = select(chat_copies.c.post_id).where(*_on(shelf), chat_copies.c.message == message)
    return tuple(connection.scalars(held.order_by(chat_copies.c.place)))


def save(connection: Connection, shelf: Shelf, bundle: Bundle) -> None:
    """Unless the table or the link has gone meanwhile."""
    link = select(chat_links.c.id).where(chat_links.c.id == shelf.link).with_for_update()
    if not (locks.hold_table(connection, shelf.table_id) and connection.scalar(link)):
        return
    old = delete(chat_copies).where(*_on(shelf), chat_copies.c.post_id.in_(bundle.posts))
    connection.execute(old)
    rows = [
        (shelf.link, shelf.account_id, post_id, message, shelf.table_id, digest, place)
        for message, digest in bundle.messages.items()
        for place, post_id in enumerate(bundle.posts)
    ]
    insert_rows(connection, chat_copies, rows)


def _on(shelf: Shelf) -> tuple[ColumnElement[bool], ...]:
    return chat_copies.c.link == shelf.link, chat_copies.c.account_id == shelf.account_id


def commands_of(connection: Connection, table_id: str, seqs: Collection[int]) -> dict[int, str]:
    """Each entry's command id, after that of its member."""
    those = entries.c.table_id == table_id, entries.c.seq.in_(seqs)
    rows = connection.execute(select(entries.c.seq, entries.c.command).where(*those))
    return {row.seq: row.command or "" for row in rows}


def command_that_made(connection: Connection, table_id: str, post_id: str) -> str:
    its = select(posts.c.position).where(posts.c.table_id == table_id, posts.c.id == post_id)
    seq = seq_at(connection.scalar(its) or 0)
    return commands_of(connection, table_id, [seq]).get(seq, "")


def made_by(
    connection: Connection, table_id: str, members: Collection[str], command_ids: Sequence[str]
) -> list[str]:
    """The posts made by the line that one of those members sent under one of those ids."""
    keys = [command_key(member, id) for member in members for id in command_ids]
    found = select(entries.c.seq).where(entries.c.table_id == table_id, entries.c.command.in_(keys))
    return [
        change.post.id
        for seq in connection.scalars(found).all()
        for change in table_log.entries_after(connection, table_id, seq - 1, 1)[0].changes
        if change.before is None
    ]
