"""The outbox of notices, where people can be reached, and links that work once."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("push_subscriptions", Column("origin", Text))
    op.create_table(
        "notices",
        *(Column(it, Text, primary_key=True) for it in ("table_id", "member_id", "scene", "kind")),
        Column("about", Text, nullable=False),
        *(Column(it, BigInteger, nullable=False) for it in ("position", "due_at", "attempts")),
        Column("reached", Text, nullable=False),
    )
    op.create_index("notices_by_due", "notices", ["due_at"])
    op.create_table(
        "notice_choices",
        Column("account_id", Text, primary_key=True),
        Column("data", Text, nullable=False),
    )
    op.create_table(
        "contacts",
        *(Column(it, Text, primary_key=True) for it in ("account_id", "channel")),
        Column("address", Text, nullable=False),
    )
    op.create_index("contacts_by_address", "contacts", ["channel", "address"])
    op.create_table(
        "one_use_links",
        Column("secret_hash", Text, primary_key=True),
        *(Column(it, Text, nullable=False) for it in ("purpose", "account_id", "detail")),
        Column("expires_at", BigInteger, nullable=False),
    )
