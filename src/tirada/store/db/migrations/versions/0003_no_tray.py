"""File what the tray holds, and drop it."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute(
        """INSERT INTO entries (table_id, seq, id, command, data, answer)
        SELECT table_id, seq, id, command, data, answer FROM tray"""
    )
    op.execute(
        """INSERT INTO posts (table_id, id, scene, position, data)
        SELECT table_id, post_id, scene, position, post FROM tray"""
    )
    op.execute(
        """INSERT INTO picture_uses (table_id, picture_id, post_id)
        SELECT table_id, picture_id, post_id FROM tray WHERE picture_id IS NOT NULL"""
    )
    op.drop_table("tray")  # and its trigger with it
