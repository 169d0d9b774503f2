"""Which account is which member of a table, and the invitations that lead to a seat.

The log knows members and no accounts, so a table can move to another server unchanged.
"""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from tirada.language import Refusal
from tirada.store.db.engines import upsert
from tirada.store.db.positions import last_position
from tirada.store.db.schema import invitations, seats
from tirada.table.model.records import Role


@dataclass(frozen=True, slots=True)
class Invitation:
    token: str
    table_id: str
    role: Role
    member_id: str | None = None  # it gives that old seat back, once
    for_guests: bool = False  # it asks for no name or password

    @property
    def is_for_new_players(self) -> bool:
        return self.role is Role.PLAYER and self.member_id is None


def seat(connection: Connection, table_id: str, member_id: str, account_id: str, seq: int) -> None:
    """What was posted up to `seq` will not count as unread."""
    seated = connection.execute(
        upsert(connection, seats)
        .values(
            table_id=table_id, member_id=member_id, account_id=account_id, since=last_position(seq)
        )
        .on_conflict_do_nothing()
        .returning(seats.c.member_id)
    ).all()
    if not seated:
        raise Refusal("invitation.already_seated")


def member_of(connection: Connection, table_id: str, account_id: str) -> str | None:
    theirs = seats.c.table_id == table_id, seats.c.account_id == account_id
    member_id: str | None = connection.scalar(select(seats.c.member_id).where(*theirs))
    return member_id


def account_of(connection: Connection, table_id: str, member_id: str) -> str | None:
    theirs = seats.c.table_id == table_id, seats.c.member_id == member_id
    account_id: str | None = connection.scalar(select(seats.c.account_id).where(*theirs))
    return account_id


def seats_of(connection: Connection, account_id: str) -> dict[str, str]:
    """The account's member id, by table."""
    theirs = select(seats.c.table_id, seats.c.member_id).where(seats.c.account_id == account_id)
    return {row.table_id: row.member_id for row in connection.execute(theirs)}


def members_with_accounts(connection: Connection, table_id: str) -> set[str]:
    return set(connection.scalars(select(seats.c.member_id).where(seats.c.table_id == table_id)))


def invite(connection: Connection, invitation: Invitation, now: int) -> None:
    values = {**asdict(invitation), "role": invitation.role.value, "created_at": now}
    connection.execute(insert(invitations).values(values))


def invitation(connection: Connection, token: str) -> Invitation | None:
    row = connection.execute(select(invitations).where(invitations.c.token == token)).first()
    return None if row is None else _invitation_from(row)


def invitations_to(connection: Connection, table_id: str) -> list[Invitation]:
    found = select(invitations).where(invitations.c.table_id == table_id)
    rows = connection.execute(found.order_by(invitations.c.created_at, invitations.c.token))
    return [_invitation_from(row) for row in rows]


def guest_invitations(connection: Connection) -> list[Invitation]:
    found = select(invitations).where(invitations.c.for_guests).order_by(invitations.c.table_id)
    return [_invitation_from(row) for row in connection.execute(found)]


def revoke_invitation(connection: Connection, table_id: str, token: str) -> bool:
    that = invitations.c.table_id == table_id, invitations.c.token == token
    return connection.execute(delete(invitations).where(*that)).rowcount == 1


def _invitation_from(row: Row[*tuple[Any, ...]]) -> Invitation:
    return Invitation(row.token, row.table_id, Role(row.role), row.member_id, row.for_guests)
