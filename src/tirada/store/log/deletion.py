"""Deleting a table that other servers may have open."""

from collections.abc import Set

from sqlalchemy import Connection, insert, select

from tirada.language import Refusal
from tirada.store.db.schema import entries, past_seats, tables
from tirada.store.log import table_log
from tirada.store.people.past_seats import Departure


def erase_up_to(connection: Connection, seq: int, table_id: str) -> None:
    """Erase all of it but that last entry, from which the other servers learn that it is over.

    Of those who sat there it keeps only ids, to tell them that it was deleted.
    """
    last = select(entries).where(entries.c.table_id == table_id, entries.c.seq == seq)
    kept = connection.execute(last).mappings().one()
    unseated = select(past_seats).where(
        past_seats.c.table_id == table_id, past_seats.c.departure == Departure.TABLE_DELETED
    )
    to_tell = connection.execute(unseated).mappings().all()
    table_log.erase_table(connection, table_id)
    for seat in to_tell:
        connection.execute(insert(past_seats).values(dict(seat)))
    connection.execute(insert(entries).values(dict(kept)))


def require_standing(connection: Connection, table_ids: Set[str]) -> None:
    """After appending: erasing frees the seqs that would have stopped a server that is behind."""
    found = connection.scalars(select(tables.c.id).where(tables.c.id.in_(table_ids)))
    if len(found.all()) < len(table_ids):
        raise Refusal("access.not_a_member")
