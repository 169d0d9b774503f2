"""Erasure, past seats and forms that are sent twice."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Text, text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _create("past_seats", ("account_id", "table_id"), member_id=Text, departure=Text)
    _create(
        "seats_to_erase", ("table_id", "member_id"), with_posts=Boolean, language=Text, heir=Text
    )
    _create("sent_forms", ("key",), outcome=Text, sent_at=BigInteger)
    amends = text("earlier IS NOT NULL")
    op.create_index(
        "entries_that_amend",
        "entries",
        ["table_id", "seq"],
        sqlite_where=amends,
        postgresql_where=amends,
    )


def _create(table: str, keys: tuple[str, ...], **required: type) -> None:
    op.create_table(
        table,
        *(Column(name, Text, primary_key=True) for name in keys),
        *(Column(name, kind, nullable=False) for name, kind in required.items()),
    )
