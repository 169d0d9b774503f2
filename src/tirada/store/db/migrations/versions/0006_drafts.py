"""What each member is writing in each scene."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "drafts",
        *(Column(it, Text, primary_key=True) for it in ("table_id", "member_id", "scene")),
        Column("data", Text, nullable=False),
    )
