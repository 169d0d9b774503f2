"""A table's log: appending to it, reading it back, and the snapshots that make it quick to open."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from tirada.games import GAMES
from tirada.language import Refusal
from tirada.store.db import schema, scrubbing
from tirada.store.db.engines import insert_rows
from tirada.store.db.schema import entries, posts, snapshots, tables
from tirada.store.log import erasure
from tirada.store.log.appends import (
    Append,
    Logged,
    PostRow,
    Run,
    VersionedState,
    command_key,
    prepare,
)
from tirada.store.people import outbox, revocation
from tirada.table.engine.timekeeping import due_at
from tirada.table.model import codec, old_logs
from tirada.table.model.events import Dropped, Entry, changed_posts
from tirada.table.model.pages import Page
from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Prepared
from tirada.table.model.state import State, evolve, tag_of

SNAPSHOT_EVERY = 200
ENTRIES_AT_ONCE = 50  # one can be large: an edit carries its post's earlier versions

logger = logging.getLogger("tirada.store")


class NewerTable(Refusal):
    """A later release has written to it."""


def create_table(connection: Connection, table_id: str, state: State) -> None:
    """After its first entries: until this row exists, nothing can open the table."""
    connection.execute(insert(tables).values(id=table_id, game=state.game.id, due_at=due_at(state)))


def erase_table(connection: Connection, table_id: str) -> None:
    for table in (*schema.metadata.sorted_tables, schema.search_words):
        if "table_id" in table.c:
            connection.execute(delete(table).where(table.c.table_id == table_id))
    connection.execute(delete(tables).where(tables.c.id == table_id))
    scrubbing.require(connection, search_too=True)


def append(connection: Connection, runs: Sequence[Run]) -> list[bool]:
    """Store each run with all that follows from it, unless a seq or command id of it is taken."""
    # In one order, so that two servers' groups never wait for each other.
    rows = sorted([it.entry_row for run in runs for it in run])
    stored = [True] * len(runs)
    if insert_rows(connection, entries, rows, "DO NOTHING") < len(rows):
        stored = [_keep_if_whole(connection, run) for run in runs]
    winners = [it for run, won in zip(runs, stored, strict=True) if won for it in run]
    _project_posts(connection, winners)
    outbox.add(connection, (row for it in winners for row in it.notices))
    for it in winners:
        _project_state(connection, it)
        if removed := {change.post.id for change in it.logged.changes if change.post.removed}:
            erasure.erase_posts(connection, it.table_id, removed, it.after)
    return stored


def _keep_if_whole(connection: Connection, run: Run) -> bool:
    ids = [it.logged.entry.id for it in run]
    its = entries.c.table_id == run[0].table_id, entries.c.id.in_(ids)
    found = connection.scalar(select(func.count()).where(*its))
    if found and found < len(run):
        connection.execute(delete(entries).where(*its))
    return found == len(run)


def extend(
    connection: Connection, table_id: str, seq: int, state: State, more: Sequence[Entry]
) -> State:
    """Append after `seq` to a table that nobody has open yet, and return the state it ends in."""
    known = load_posts(connection, table_id, {id for entry in more for id in entry.amended()})
    run, current = [], VersionedState(seq, state)
    for entry in more:
        run.append(it := prepare(table_id, current, entry, known))
        known.update((change.post.id, change.post) for change in it.logged.changes)
        current = it.current
    if run and not all(append(connection, [run])):
        raise ValueError("two entries have the same id")
    return current.state


def _project_posts(connection: Connection, appends: Sequence[Append]) -> None:
    # By post, since one statement may not touch a row twice.
    rows: dict[tuple[str, str], PostRow] = {}
    for it in appends:
        for row in it.post_rows:
            key = row[:2]
            rows[key] = (*rows[key][:4], row[4]) if key in rows and not row[3] else row
    insert_rows(
        connection,
        posts,
        list(rows.values()),
        "(id, table_id) DO UPDATE SET data = excluded.data,"
        " position = coalesce(nullif(excluded.position, 0), posts.position)",
    )
    uses = [row for it in appends for row in it.picture_rows]
    insert_rows(connection, schema.picture_uses, uses, "DO NOTHING")


def _project_state(connection: Connection, it: Append) -> None:
    if (due := due_at(it.after)) != due_at(it.before):
        connection.execute(update(tables).where(tables.c.id == it.table_id).values(due_at=due))
    if it.after.all(Member) is not it.before.all(Member):
        revocation.settle(connection, it.table_id, it.before, it.after, it.logged.entry.member)
    ended = it.before.all(Prepared).keys() - it.after.all(Prepared).keys()
    for id in ended:
        erasure.erase_plan(connection, it.table_id, id, it.logged.seq)
    dropped = (each.key for each in it.logged.entry.events if isinstance(each, Dropped))
    pages = [id for tag, id in dropped if tag == tag_of(Page)]
    for id in pages:
        erasure.erase_title(connection, it.table_id, id)
    if ended or pages or it.logged.seq % SNAPSHOT_EVERY == 0:  # the last one may hold those words
        save_snapshot(connection, it.table_id, it.logged.seq, it.after)


def save_snapshot(connection: Connection, table_id: str, seq: int, state: State) -> None:
    replacing = "(table_id) DO UPDATE SET seq = excluded.seq, data = excluded.data"
    insert_rows(connection, snapshots, [(table_id, seq, codec.encode_state(state))], replacing)


def load_state(connection: Connection, table_id: str) -> tuple[int, State] | None:
    """The last seq and the state after it, or None when there is no such table."""
    game = connection.scalar(select(tables.c.game).where(tables.c.id == table_id))
    if game is None:
        return None
    if game not in GAMES:
        raise NewerTable("storage.newer_table")
    seq, state = 0, State(GAMES[game])
    if row := connection.execute(select(snapshots).where(snapshots.c.table_id == table_id)).first():
        try:
            seq, state = row.seq, codec.decode_state(state.game, row.data)
        except msgspec.DecodeError as error:  # as one from a later release is
            logger.info("Replaying table %s, whose snapshot cannot be read: %s", table_id, error)
    while some := entries_after(connection, table_id, seq):
        for logged in some:
            state = evolve(state, logged.entry)
        seq = some[-1].seq
    return seq, state


_LOGGED = select(entries.c.seq, entries.c.data, entries.c.earlier).where(
    entries.c.table_id == bindparam("table_id")
)
_AFTER = (
    _LOGGED.where(entries.c.seq > bindparam("seq")).order_by(entries.c.seq).limit(bindparam("most"))
)
_NEWS = entries.c.seq <= bindparam("last"), ~entries.c.id.startswith(old_logs.ID_PREFIX)
_NEWS_AFTER = _AFTER.where(*_NEWS)
_NEWS_UP_TO = _LOGGED.where(*_NEWS).order_by(entries.c.seq.desc()).limit(20)


def entries_after(
    connection: Connection, table_id: str, seq: int, most: int = ENTRIES_AT_ONCE
) -> list[Logged]:
    rows = connection.execute(_AFTER, {"table_id": table_id, "seq": seq, "most": most})
    return [_logged(row) for row in rows.all()]


def news_after(connection: Connection, table_id: str, seq: int, last: int) -> list[Logged]:
    """The next few entries, without the thousands that may hold an imported log."""
    bounds = {"table_id": table_id, "seq": seq, "last": last, "most": ENTRIES_AT_ONCE}
    return [_logged(row) for row in connection.execute(_NEWS_AFTER, bounds).all()]


def news_back_from(connection: Connection, table_id: str, last: int) -> list[Logged]:
    """The same, from that entry towards the first."""
    rows = connection.execute(_NEWS_UP_TO, {"table_id": table_id, "last": last})
    return [_logged(row) for row in rows.all()]


def _logged(row: Row[*tuple[Any, ...]]) -> Logged:
    try:
        entry = codec.decode_entry(row.data)
        earlier = map(codec.decode_post, row.earlier.split("\n") if row.earlier else ())
        return Logged(row.seq, entry, changed_posts(entry, {post.id: post for post in earlier}))
    except msgspec.DecodeError as error:
        raise NewerTable("storage.newer_table") from error


def seq_of(connection: Connection, table_id: str, entry_id: str) -> int | None:
    found = select(entries.c.seq).where(entries.c.table_id == table_id, entries.c.id == entry_id)
    seq: int | None = connection.scalar(found)
    return seq


def first_answer(
    connection: Connection, table_id: str, member_id: str, command_id: str
) -> tuple[Logged, str | None] | None:
    """What that command did and what its sender was told, if it is in the log."""
    row = connection.execute(
        select(entries).where(
            entries.c.table_id == table_id,
            entries.c.command == command_key(member_id, command_id),
        )
    ).first()
    return None if row is None else (_logged(row), row.answer)


def load_posts(connection: Connection, table_id: str, ids: Iterable[str]) -> dict[str, Post]:
    """Those that exist, as they stand now. They have not been through the gate."""
    found = select(posts.c.id, posts.c.data).where(
        posts.c.table_id == table_id, posts.c.id.in_(list(ids))
    )
    return {id: codec.decode_post(data) for id, data in connection.execute(found).all()}


def tables_due(connection: Connection, now: int) -> list[str]:
    return list(connection.scalars(select(tables.c.id).where(tables.c.due_at <= now)))
