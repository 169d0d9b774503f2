"""The one exception to an append-only log: erasing a post's words, or a member's name.

Everything here runs after an entry that is filed in `entries`, and so finds the earlier ones there.
"""

from collections.abc import Callable, Collection, Iterable, Set
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, text, update

from tirada.store.db import scrubbing
from tirada.store.db.engines import is_sqlite
from tirada.store.db.locks import hold_table
from tirada.store.db.positions import seq_at
from tirada.store.db.schema import (
    entries,
    picture_uses,
    pictures,
    posts,
    search_marks,
    search_words,
)
from tirada.table.model import codec
from tirada.table.model.erasure import without_name, without_plan, without_titles, without_words
from tirada.table.model.events import Anonymised, Entry, Posted, Put
from tirada.table.model.pages import Page, PageText
from tirada.table.model.pictures import held
from tirada.table.model.posts import Picture, Post
from tirada.table.model.records import Member
from tirada.table.model.state import State

ENTRIES_AT_ONCE = 100


def erase_posts(connection: Connection, table_id: str, post_ids: Set[str], state: State) -> None:
    """Every version of posts that have just been removed, their pictures and their search words."""
    hold_table(connection, table_id, alone=True)  # or the indexer could write their words again
    those = posts.c.table_id == table_id, posts.c.id.in_(post_ids)
    made_at = {seq_at(it) for it in connection.scalars(select(posts.c.position).where(*those))}
    amending = select(entries.c.seq).where(
        entries.c.table_id == table_id,
        entries.c.seq > min(made_at),
        entries.c.earlier.is_not(None),
        or_(*(entries.c.earlier.contains(id, autoescape=True) for id in post_ids)),
    )
    shown = set()
    for seq in made_at.union(connection.scalars(amending)):
        entry = _rewrite(connection, table_id, seq, lambda it: without_words(it, post_ids))
        shown |= pictures_posted(entry, post_ids)
    uses = picture_uses.c.table_id == table_id, picture_uses.c.post_id.in_(post_ids)
    connection.execute(delete(picture_uses).where(*uses))
    erase_unused_pictures(connection, table_id, shown, state)
    indexed = _unindex(connection, table_id, search_words.c.post_id.in_(post_ids))
    scrubbing.require(connection, search_too=indexed)


def erase_plan(connection: Connection, table_id: str, id: str, ended_at: int) -> None:
    """The words of a prepared action that is over, which would outlive the removal of its post."""
    earlier = entries.c.table_id == table_id, entries.c.seq < ended_at
    made = select(entries.c.seq).where(*earlier, entries.c.data.contains(id, autoescape=True))
    if seq := connection.scalar(made.order_by(entries.c.seq.desc()).limit(1)):
        _rewrite(connection, table_id, seq, lambda it: without_plan(it, id))


def erase_title(connection: Connection, table_id: str, page_id: str) -> None:
    """Of a page that is removed. Its versions go as any post does."""
    its = entries.c.data.contains(f'"type":"page","id":"{page_id}"', autoescape=True)
    of_table, titles = entries.c.table_id == table_id, set[str]()
    for seq in connection.scalars(select(entries.c.seq).where(of_table, its)).all():
        entry = _rewrite(connection, table_id, seq, lambda it: without_titles(it, {page_id}))
        put = (event.record for event in entry.events if isinstance(event, Put))
        titles |= {it.title for it in put if isinstance(it, Page) and it.id == page_id}
    _forget_answers(connection, titles, of_table)


def _forget_answers(
    connection: Connection, words: Iterable[str], *which: ColumnElement[bool]
) -> None:
    """What a sender was told may have those words when their entry does not."""
    for each in filter(None, words):
        spelt = msgspec.json.encode(each).decode()[1:-1]
        quoting = entries.c.answer.contains(spelt, autoescape=True)
        connection.execute(update(entries).where(*which, quoting).values(answer=None))


def pictures_posted(entry: Entry, post_ids: Set[str] | None = None) -> set[str]:
    """By those of its posts, or by any."""
    made = (event.post for event in entry.events if isinstance(event, Posted))
    cards = [post.card for post in made if post_ids is None or post.id in post_ids]
    in_pages = {id for card in cards if isinstance(card, PageText) for id in card.pictures()}
    return in_pages | {card.picture for card in cards if isinstance(card, Picture)}


def erase_unused_pictures(
    connection: Connection, table_id: str, picture_ids: Iterable[str], state: State
) -> None:
    """Those among them that are in no post, portrait or map."""
    uses = picture_uses.c
    for id in set(picture_ids) - held(state):
        is_used = select(uses.post_id).where(uses.table_id == table_id, uses.picture_id == id)
        that = pictures.c.table_id == table_id, pictures.c.id == id, ~is_used.exists()
        if connection.execute(delete(pictures).where(*that)).rowcount:
            scrubbing.require(connection, search_too=False)


def names_of(connection: Connection, table_id: str, member_id: str) -> tuple[set[str], set[str]]:
    """The names that the log still has for that member, and those that any other has had."""
    tags = (entries.c.data.contains(f'"type":"{tag}"') for tag in ("member", "anonymised"))
    own: set[str] = set()
    others: set[str] = set()
    found = select(entries.c.data).where(entries.c.table_id == table_id, or_(*tags))
    for data in connection.scalars(found):
        for event in codec.decode_entry(data).events:
            if isinstance(event, Put) and isinstance(member := event.record, Member):
                (own if member.id == member_id else others).add(member.name)
            elif isinstance(event, Anonymised) and event.member == member_id:
                own.update(event.names)
    return own, others


def erase_name(connection: Connection, table_id: str, who: Anonymised, after: int) -> int | None:
    """From a few entries after that seq, and their posts. Gives where to go on, if any are left."""
    hold_table(connection, table_id, alone=True)
    of_table, last = entries.c.table_id == table_id, after + ENTRIES_AT_ONCE
    spelt = (msgspec.json.encode(it).decode() for it in (who.member, *who.names, *who.pictures))
    whole = entries.c.data + func.coalesce(entries.c.earlier, "")
    these = of_table, entries.c.seq.between(after + 1, last)
    mentioning = select(entries.c.seq).where(
        *these, or_(*(whole.contains(it, autoescape=True) for it in spelt))
    )
    _forget_answers(connection, who.names, *these)
    post_ids: set[str] = set()
    for seq in connection.scalars(mentioning).all():
        entry = _rewrite(connection, table_id, seq, lambda it: without_name(it, who))
        post_ids |= {it.post.id for it in entry.events if isinstance(it, Posted)} | entry.amended()
    rewrite_posts(connection, table_id, post_ids, lambda it: without_name(it, who))
    _release_portraits(connection, table_id, post_ids, who.pictures)
    more = select(entries.c.seq).where(of_table, entries.c.seq > last).limit(1)
    return last if connection.scalar(more) else None


def _release_portraits(
    connection: Connection, table_id: str, post_ids: Set[str], picture_ids: Collection[str]
) -> None:
    """Those posts no longer show any of those pictures beside their speaker."""
    uses = picture_uses.c
    those = uses.table_id == table_id, uses.post_id.in_(post_ids), uses.picture_id.in_(picture_ids)
    its_post = (posts.c.table_id == uses.table_id) & (posts.c.id == uses.post_id)
    still_shown = select(posts.c.id).where(its_post, posts.c.data.contains(uses.picture_id))
    connection.execute(delete(picture_uses).where(*those, ~still_shown.exists()))


def erase_index(connection: Connection, table_id: str) -> None:
    """The next search builds it again, from the log as it now is."""
    hold_table(connection, table_id, alone=True)
    connection.execute(delete(search_marks).where(search_marks.c.table_id == table_id))
    scrubbing.require(connection, search_too=_unindex(connection, table_id))


def rewrite_posts(
    connection: Connection, table_id: str, ids: Collection[str], change: Callable[[Post], Post]
) -> None:
    of_table = posts.c.table_id == table_id
    found = select(posts.c.id, posts.c.data).where(of_table, posts.c.id.in_(ids))
    for id, data in connection.execute(found).all():
        changed = codec.encode(change(codec.decode_post(data))).decode()
        if changed != data:
            connection.execute(update(posts).where(of_table, posts.c.id == id).values(data=changed))


def _rewrite(
    connection: Connection, table_id: str, seq: int, change: Callable[[Any], Any]
) -> Entry:
    """Change an entry and the earlier posts that it keeps. Returns the entry as it was."""
    that = entries.c.table_id == table_id, entries.c.seq == seq
    row = connection.execute(select(entries.c.data, entries.c.earlier).where(*that)).one()
    entry = codec.decode_entry(row.data)
    earlier = map(codec.decode_post, row.earlier.split("\n") if row.earlier else ())
    kept = b"\n".join(codec.encode(change(post)) for post in earlier).decode() or None
    data = codec.encode(change(entry)).decode()
    if (data, kept) != (row.data, row.earlier):
        # What its sender was told goes too, since it may quote what is erased.
        rewritten = update(entries).where(*that).values(data=data, earlier=kept, answer=None)
        connection.execute(rewritten)
    return entry


def _unindex(connection: Connection, table_id: str, *which: ColumnElement[bool]) -> bool:
    """Whether the index held any such row."""
    rows = delete(search_words).where(search_words.c.table_id == table_id, *which)
    if is_sqlite(connection):  # FTS5 would otherwise read the rows of every table
        match = text("search_words MATCH :query").bindparams(query=f'table_id:"{table_id}"')
        rows = rows.where(match)
    return connection.execute(rows).rowcount > 0
