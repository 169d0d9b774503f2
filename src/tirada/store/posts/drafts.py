"""What a member is writing in a scene, kept so that it follows them to another device."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from tirada.store.db import locks
from tirada.store.db.schema import drafts, seats


def _that(table_id: str, member_id: str, scene: str) -> list[ColumnElement[bool]]:
    return [drafts.c.table_id == table_id, drafts.c.member_id == member_id, drafts.c.scene == scene]


def load(connection: Connection, table_id: str, member_id: str, scene: str) -> str:
    found = connection.scalar(select(drafts.c.data).where(*_that(table_id, member_id, scene)))
    return found or ""


def swap(
    connection: Connection, table_id: str, member_id: str, scene: str, base: str, data: str
) -> str:
    """Replace it, unless another device has changed it from `base`. Gives what is kept now."""
    locks.hold_table(connection, table_id, alone=True)
    seated = select(seats).where(seats.c.table_id == table_id, seats.c.member_id == member_id)
    kept = load(connection, table_id, member_id, scene)
    if kept != base or connection.execute(seated).first() is None:
        return kept
    connection.execute(delete(drafts).where(*_that(table_id, member_id, scene)))
    if data:
        row = {"table_id": table_id, "member_id": member_id, "scene": scene, "data": data}
        connection.execute(insert(drafts).values(row))
    return data
