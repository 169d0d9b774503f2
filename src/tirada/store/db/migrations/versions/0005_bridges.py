"""Bots, the chats that are linked to scenes, and the copies of posts in them."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0005"
down_revision = "0004"


def _texts(names: str) -> list[Column[str]]:
    return [Column(it, Text, nullable=False) for it in names.split()]


def upgrade() -> None:
    op.create_table(
        "bots",
        Column("service", Text, primary_key=True),
        *_texts("token revision site name user_id problem holder"),
        Column("held_until", BigInteger, nullable=False),
    )
    op.create_table(
        "chat_links",
        Column("id", Text, primary_key=True),
        *_texts("service chat title table_id scene language key problem"),
        *(Column(it, BigInteger, nullable=False) for it in ("seq", "heard")),
    )
    op.create_index("chat_links_by_chat", "chat_links", ["service", "chat"], unique=True)
    op.create_table(
        "chat_copies",
        *(Column(it, Text, primary_key=True) for it in ("link", "account_id", "post_id")),
        Column("message", BigInteger, primary_key=True, autoincrement=False),
        *_texts("table_id digest"),
        Column("place", BigInteger, nullable=False),
    )
    op.create_index("chat_copies_by_message", "chat_copies", ["link", "account_id", "message"])
    op.create_table(
        "private_chats",
        *(Column(it, Text, primary_key=True) for it in ("account_id", "service")),
        Column("heard", BigInteger, nullable=False),
    )
