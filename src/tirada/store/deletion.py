"""Deleting a table that other servers may have open."""

from collections.abc import Set

from sqlalchemy import Connection, insert, select

from tirada.language import Refusal
from tirada.store import log
from tirada.store.schema import entries, tables


def erase_up_to(connection: Connection, seq: int, table_id: str) -> None:
    """Erase all of it but that last entry, from which the other servers learn that it is over."""
    last = select(entries).where(entries.c.table_id == table_id, entries.c.seq == seq)
    kept = connection.execute(last).mappings().one()
    log.erase_table(connection, table_id)
    connection.execute(insert(entries).values(dict(kept)))


def require_standing(connection: Connection, table_ids: Set[str]) -> None:
    """After appending: erasing frees the seqs that would have stopped a server that is behind."""
    found = connection.scalars(select(tables.c.id).where(tables.c.id.in_(table_ids)))
    if len(found.all()) < len(table_ids):
        raise Refusal("access.not_a_member")
