"""What the database forgets when a member loses their seat or their role."""

from secrets import token_urlsafe

from sqlalchemy import Connection, delete, select, update

from tirada.store.locks import hold_table
from tirada.store.schema import invitations, read_marks, seats
from tirada.table.records import Member, Role
from tirada.table.state import State

_RANKS = {Role.SPECTATOR: 1, Role.PLAYER: 2, Role.GM: 3}


def settle(
    connection: Connection, table_id: str, before: State, after: State, author: str | None
) -> None:
    """In the transaction of the entry that led from one state to the other."""
    hold_table(connection, table_id, alone=True)
    for was in before.all(Member).values():
        now = after.get(Member, was.id)
        if now is None:
            for table in (seats, invitations, read_marks):
                theirs = table.c.table_id == table_id, table.c.member_id == was.id
                connection.execute(delete(table).where(*theirs))
        rank = _RANKS[now.role] if now else 0
        # A player who leaves is welcome back. A GM has seen every link.
        if rank < _RANKS[was.role] and (was.is_gm or author != was.id):
            _renew_links(connection, table_id, rank, seats_too=was.is_gm)


def _renew_links(connection: Connection, table_id: str, rank: int, seats_too: bool) -> None:
    """Those that give more than that rank. Barring the account would not do: a link makes one."""
    links = select(invitations).where(invitations.c.table_id == table_id)
    for link in connection.execute(links).all():
        if seats_too if link.member_id else _RANKS[Role(link.role)] > rank:
            that = invitations.c.token == link.token
            connection.execute(update(invitations).where(that).values(token=token_urlsafe(24)))
