"""The seats that accounts have lost, and those of deleted accounts that are yet to be erased."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum

from sqlalchemy import Connection, delete, insert, select

from tirada.language import Language
from tirada.store.db.schema import past_seats, seats, seats_to_erase
from tirada.store.people.accounts import Account

NO_HEIR = "nobody"
"""In place of the member who takes a table over: it is deleted with its last GM."""


class Departure(StrEnum):
    LEFT = "left"
    REMOVED = "removed"
    TABLE_DELETED = "table_deleted"


@dataclass(frozen=True, slots=True)
class PastSeat:
    table_id: str
    member_id: str
    departure: Departure

    @property
    def is_at_a_table(self) -> bool:
        return self.departure is not Departure.TABLE_DELETED


@dataclass(frozen=True, slots=True)
class SeatToErase:
    table_id: str
    member_id: str
    with_posts: bool
    language: Language  # of the name that stands in for theirs
    heir: str  # empty if they were not the last GM


def vacate(connection: Connection, seat: PastSeat) -> None:
    that = seats.c.table_id == seat.table_id, seats.c.member_id == seat.member_id
    if account_id := connection.scalar(delete(seats).where(*that).returning(seats.c.account_id)):
        forget(connection, seat.table_id, account_id)  # only the latest at each table is kept
        connection.execute(insert(past_seats).values(account_id=account_id, **asdict(seat)))


def forget(connection: Connection, table_id: str, account_id: str) -> None:
    that = past_seats.c.table_id == table_id, past_seats.c.account_id == account_id
    connection.execute(delete(past_seats).where(*that))


def of_account(connection: Connection, account_id: str) -> dict[str, PastSeat]:
    """By table."""
    rows = connection.execute(select(past_seats).where(past_seats.c.account_id == account_id))
    return {
        it.table_id: PastSeat(it.table_id, it.member_id, Departure(it.departure)) for it in rows
    }


def mark_for_erasure(
    connection: Connection, account: Account, with_posts: bool, heirs: Mapping[str, str]
) -> None:
    """Take every seat from an account, present and past."""
    for table in (seats, past_seats):
        theirs = delete(table).where(table.c.account_id == account.id)
        for held in connection.execute(theirs.returning(table.c.table_id, table.c.member_id)).all():
            heir = heirs.get(held.table_id, "")
            seat = SeatToErase(held.table_id, held.member_id, with_posts, account.language, heir)
            connection.execute(insert(seats_to_erase).values(asdict(seat)))


def to_erase(connection: Connection) -> list[SeatToErase]:
    rows = connection.execute(select(seats_to_erase))
    return [
        SeatToErase(it.table_id, it.member_id, it.with_posts, Language(it.language), it.heir)
        for it in rows
    ]


def mark_erased(connection: Connection, seat: SeatToErase) -> None:
    columns = seats_to_erase.c
    that = columns.table_id == seat.table_id, columns.member_id == seat.member_id
    connection.execute(delete(seats_to_erase).where(*that))
