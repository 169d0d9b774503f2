"""What the database forgets when a member loses their seat or their role."""

from secrets import token_urlsafe

from sqlalchemy import Connection, delete, select, update

from tirada.store.db.locks import hold_table
from tirada.store.db.schema import drafts, invitations, read_marks
from tirada.store.people import past_seats
from tirada.store.people.past_seats import Departure, PastSeat
from tirada.table.model.records import Member, Role
from tirada.table.model.state import State


def settle(
    connection: Connection, table_id: str, before: State, after: State, author: str | None
) -> None:
    """In the transaction of the entry that led from one state to the other."""
    hold_table(connection, table_id, alone=True)
    for was in before.all(Member).values():
        now = after.get(Member, was.id)
        if now is None:
            departure = Departure.LEFT if author == was.id else Departure.REMOVED
            if not after.all(Member):
                departure = Departure.TABLE_DELETED
            past_seats.vacate(connection, PastSeat(table_id, was.id, departure))
            for table in (invitations, read_marks, drafts):
                theirs = table.c.table_id == table_id, table.c.member_id == was.id
                connection.execute(delete(table).where(*theirs))
        role = now.role if now else None
        # A player who leaves is welcome back. A GM has seen every link.
        if was.role.outranks(role) and (was.is_gm or author != was.id):
            renew_links(connection, table_id, role, seats_too=was.is_gm)


def renew_links(connection: Connection, table_id: str, role: Role | None, seats_too: bool) -> None:
    """Those that give more than that role. Barring the account would not do: a link makes one."""
    links = select(invitations).where(invitations.c.table_id == table_id)
    for link in connection.execute(links).all():
        if seats_too if link.member_id else Role(link.role).outranks(role):
            that = invitations.c.token == link.token
            connection.execute(update(invitations).where(that).values(token=token_urlsafe(24)))
