"""Notices that wait to be sent. A row holds no words: they are made anew, behind the gate."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select, update

from tirada.store.db.engines import insert_rows
from tirada.store.db.schema import notices, read_marks

DIGEST = "digest"


class Waiting(NamedTuple):
    """A newer one of the same kind, for the same member and scene, takes its place."""

    table_id: str
    member_id: str
    scene: str
    kind: str
    about: str
    position: int
    due_at: int
    attempts: int = 0
    reached: str = ""


def digest_for(account_id: str, due_at: int) -> Waiting:
    return Waiting("", account_id, "", DIGEST, "", due_at, due_at)


def add(connection: Connection, rows: Iterable[Waiting]) -> None:
    latest = {row[:4]: row for row in rows}  # one statement may not touch a row twice
    renewed = ", ".join(f"{name} = excluded.{name}" for name in Waiting._fields[4:])
    conflict = f"(table_id, member_id, scene, kind) DO UPDATE SET {renewed}"
    insert_rows(connection, notices, sorted(latest.values()), conflict)


def due(connection: Connection, now: int, most: int) -> list[Waiting]:
    found = select(notices).where(notices.c.due_at <= now).order_by(notices.c.due_at).limit(most)
    return [Waiting(*row) for row in connection.execute(found)]


def claim(connection: Connection, rows: Iterable[Waiting], until: int) -> list[Waiting]:
    """Those that no other server took first. If this one dies, they fall due again then."""
    claimed = []
    for row in sorted(rows):
        unclaimed = update(notices).where(*_that(row), notices.c.due_at == row.due_at)
        if connection.execute(unclaimed.values(due_at=until)).rowcount:
            claimed.append(row)
    return claimed


def settle(connection: Connection, done: Iterable[Waiting], later: Iterable[Waiting]) -> None:
    for row in done:
        connection.execute(delete(notices).where(*_that(row)))
    for row in later:
        changes = {"due_at": row.due_at, "attempts": row.attempts, "reached": row.reached}
        connection.execute(update(notices).where(*_that(row)).values(changes))


def cancel_digest(connection: Connection, account_id: str) -> None:
    its = notices.c.table_id == "", notices.c.member_id == account_id
    connection.execute(delete(notices).where(*its))


def is_read(connection: Connection, row: Waiting) -> bool:
    mark = select(read_marks.c.position).where(
        read_marks.c.table_id == row.table_id,
        read_marks.c.member_id == row.member_id,
        read_marks.c.scene == row.scene,
    )
    return (connection.scalar(mark) or 0) >= row.position


def _that(row: Waiting) -> list[ColumnElement[bool]]:
    """With its position, so as to spare one that has taken its place."""
    names = ("table_id", "member_id", "scene", "kind", "position")
    return [notices.c[name] == getattr(row, name) for name in names]
