"""Deleting a table that other servers may have open."""

from sqlalchemy import Connection, insert, select

from tirada.store import log
from tirada.store.schema import entries


def erase_up_to(connection: Connection, seq: int, table_id: str) -> None:
    """Erase all of it but that last entry, from which the other servers learn that it is over."""
    last = select(entries).where(entries.c.table_id == table_id, entries.c.seq == seq)
    kept = connection.execute(last).mappings().one()
    log.erase_table(connection, table_id)
    connection.execute(insert(entries).values(dict(kept)))
