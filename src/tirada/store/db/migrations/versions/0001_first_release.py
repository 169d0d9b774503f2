"""The schema of the first release."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, Text

revision = "0001"
down_revision = None


def _key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def upgrade() -> None:
    _create_accounts()
    _create_tables()
    _create_log()
    _create_tray()
    _create_search()


def _create_accounts() -> None:
    op.create_table("settings", _key("key"), _required("value"))
    op.create_table(
        "accounts",
        _key("id"),
        _required("name"),
        _required("folded_name"),
        Column("password_hash", Text),
        _required("language"),
        _required("is_owner", Boolean),
        _required("may_create", Boolean),
    )
    op.create_index("accounts_by_name", "accounts", ["folded_name"], unique=True)
    op.create_table(
        "credentials",
        _key("id"),
        _required("secret_hash"),
        _required("account_id"),
        Column("label", Text),
        _required("created_at", BigInteger),
        Column("expires_at", BigInteger),
    )
    op.create_index("credentials_by_secret", "credentials", ["secret_hash"], unique=True)
    op.create_index("credentials_by_account", "credentials", ["account_id"])
    op.create_table(
        "push_subscriptions",
        _key("endpoint"),
        _required("credential_id"),
        _required("p256dh"),
        _required("auth"),
    )
    op.create_index("push_subscriptions_by_credential", "push_subscriptions", ["credential_id"])
    op.create_table("rate_limits", _key("key"), _required("full_at", BigInteger))


def _create_tables() -> None:
    op.create_table("tables", _key("id"), _required("game"), Column("due_at", BigInteger))
    op.create_index("tables_by_due", "tables", ["due_at"])
    op.create_table(
        "seats",
        _key("table_id"),
        _key("member_id"),
        _required("account_id"),
        _required("since", BigInteger),
    )
    op.create_index("seats_by_account", "seats", ["account_id", "table_id"], unique=True)
    op.create_table(
        "invitations",
        _key("token"),
        _required("table_id"),
        _required("role"),
        Column("member_id", Text),
        _required("for_guests", Boolean),
        _required("created_at", BigInteger),
    )
    op.create_index("invitations_by_table", "invitations", ["table_id"])
    op.create_table(
        "read_marks",
        _key("table_id"),
        _key("member_id"),
        _key("scene"),
        _required("position", BigInteger),
    )
    op.create_table(
        "pictures",
        _key("table_id"),
        _key("id"),
        _required("uploader"),
        _required("media_type"),
        _required("data", LargeBinary),
    )


def _create_log() -> None:
    op.create_table(
        "entries",
        _key("table_id"),
        _key("seq", BigInteger),
        _required("id"),
        Column("command", Text),
        _required("data"),
        Column("earlier", Text),
        Column("answer", Text),
    )
    op.create_index("entries_by_id", "entries", ["id", "table_id"], unique=True)
    op.create_index("entries_by_command", "entries", ["table_id", "command"], unique=True)
    op.create_table("snapshots", _key("table_id"), _required("seq", BigInteger), _required("data"))
    op.create_table(
        "posts",
        _key("id"),
        _key("table_id"),
        _required("scene"),
        _required("position", BigInteger),
        _required("data"),
    )
    op.create_index("posts_in_order", "posts", ["table_id", "scene", "position"])
    op.create_table("picture_uses", _key("table_id"), _key("picture_id"), _key("post_id"))


def _create_tray() -> None:
    op.create_table(
        "tray",
        _required("table_id"),
        _required("seq", BigInteger),
        _required("id"),
        Column("command", Text),
        _required("data"),
        Column("answer", Text),
        _required("post_id"),
        _required("scene"),
        _required("position", BigInteger),
        _required("post"),
        Column("picture_id", Text),
    )
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            """CREATE TRIGGER tray_takes_nothing_filed BEFORE INSERT ON tray
            WHEN EXISTS (SELECT 1 FROM entries WHERE table_id = new.table_id AND seq = new.seq)
            OR EXISTS (
                SELECT 1 FROM entries WHERE table_id = new.table_id AND command = new.command
            )
            BEGIN SELECT RAISE(ROLLBACK, 'already in the log'); END"""
        )


def _create_search() -> None:
    op.create_table("search_marks", _key("table_id"), _required("seq", BigInteger))
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE search_words"
            " USING fts5(table_id, post_id UNINDEXED, words, tokenize = 'ascii')"
        )
        return
    op.create_table("search_words", _required("table_id"), _required("post_id"), _required("words"))
    op.create_index("search_words_by_table", "search_words", ["table_id"])
    op.execute(
        "CREATE INDEX search_words_by_word ON search_words"
        " USING gin (array_to_tsvector(string_to_array(words, ' ')))"
    )
