"""The tables as they are today. Any change here needs a migration.

Times are milliseconds since 1970, UTC. No key is drawn from a sequence, so rows can be copied
between databases as they are.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    LargeBinary,
    MetaData,
    Table,
    Text,
    column,
    table,
    text,
)

metadata = MetaData()

settings = Table(
    "settings",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded_name", Text, nullable=False),
    Column("password_hash", Text),  # a guest has none
    Column("language", Text, nullable=False),
    Column("is_owner", Boolean, nullable=False),
    Column("may_create", Boolean, nullable=False),
    Index("accounts_by_name", "folded_name", unique=True),
)

credentials = Table(
    "credentials",
    metadata,
    Column("id", Text, primary_key=True),
    Column("secret_hash", Text, nullable=False),
    Column("account_id", Text, nullable=False),
    Column("label", Text),  # an API token has one, and a browser's session has none
    Column("created_at", BigInteger, nullable=False),
    Column("expires_at", BigInteger),
    Index("credentials_by_secret", "secret_hash", unique=True),
    Index("credentials_by_account", "account_id"),
)

tables = Table(
    "tables",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("due_at", BigInteger),  # its next deadline or reminder
    Index("tables_by_due", "due_at"),
)

seats = Table(
    "seats",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("member_id", Text, primary_key=True),
    Column("account_id", Text, nullable=False),
    Column("since", BigInteger, nullable=False),  # older posts never count as unread
    Index("seats_by_account", "account_id", "table_id", unique=True),
)

# The seats that accounts once had: to tell them why, and to give them back.
past_seats = Table(
    "past_seats",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("table_id", Text, primary_key=True),
    Column("member_id", Text, nullable=False),
    Column("departure", Text, nullable=False),
)

# The seats of deleted accounts, until their tables have been rid of them.
seats_to_erase = Table(
    "seats_to_erase",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("member_id", Text, primary_key=True),
    Column("with_posts", Boolean, nullable=False),
    Column("language", Text, nullable=False),
    Column("heir", Text, nullable=False),
)

sent_forms = Table(
    "sent_forms",
    metadata,
    Column("key", Text, primary_key=True),
    Column("outcome", Text, nullable=False),
    Column("sent_at", BigInteger, nullable=False),
)

invitations = Table(
    "invitations",
    metadata,
    Column("token", Text, primary_key=True),
    Column("table_id", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("member_id", Text),  # the seat that it gives back, in an imported table
    Column("for_guests", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Index("invitations_by_table", "table_id"),
)

entries = Table(
    "entries",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("command", Text),  # the member's id and the id that their client gave the line
    Column("data", Text, nullable=False),
    Column("earlier", Text),  # the posts that it amends, as they stood before, one a line
    Column("answer", Text),  # what its sender was told, if that was more than "done"
    Index("entries_by_id", "id", "table_id", unique=True),
    Index("entries_by_command", "table_id", "command", unique=True),
    # Erasing a post looks for its edits among these alone.
    Index(
        "entries_that_amend",
        "table_id",
        "seq",
        sqlite_where=text("earlier IS NOT NULL"),
        postgresql_where=text("earlier IS NOT NULL"),
    ),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("data", Text, nullable=False),
)

posts = Table(
    "posts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("table_id", Text, primary_key=True),
    Column("scene", Text, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("data", Text, nullable=False),
    Index("posts_in_order", "table_id", "scene", "position"),
)

drafts = Table(
    "drafts",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("member_id", Text, primary_key=True),
    Column("scene", Text, primary_key=True),
    Column("data", Text, nullable=False),
)

read_marks = Table(
    "read_marks",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("member_id", Text, primary_key=True),
    Column("scene", Text, primary_key=True),
    Column("position", BigInteger, nullable=False),
)

pictures = Table(
    "pictures",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("uploader", Text, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

picture_uses = Table(
    "picture_uses",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("picture_id", Text, primary_key=True),
    Column("post_id", Text, primary_key=True),
)

push_subscriptions = Table(
    "push_subscriptions",
    metadata,
    Column("endpoint", Text, primary_key=True),
    Column("credential_id", Text, nullable=False),  # it lasts as long as that session
    Column("p256dh", Text, nullable=False),
    Column("auth", Text, nullable=False),
    Column("origin", Text),  # of the page that subscribed
    Index("push_subscriptions_by_credential", "credential_id"),
)

# What members have yet to be told. A digest's row has no table, and its member is an account.
notices = Table(
    "notices",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("member_id", Text, primary_key=True),
    Column("scene", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("about", Text, nullable=False),
    Column("position", BigInteger, nullable=False),  # reading up to here makes it needless
    Column("due_at", BigInteger, nullable=False),
    Column("attempts", BigInteger, nullable=False),
    Column("reached", Text, nullable=False),  # the destinations that have it, between spaces
    Index("notices_by_due", "due_at"),
)

notice_choices = Table(
    "notice_choices",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("data", Text, nullable=False),
)

contacts = Table(
    "contacts",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Index("contacts_by_address", "channel", "address"),
)

one_use_links = Table(
    "one_use_links",
    metadata,
    Column("secret_hash", Text, primary_key=True),
    Column("purpose", Text, nullable=False),
    Column("account_id", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)

bots = Table(
    "bots",
    metadata,
    Column("service", Text, primary_key=True),
    Column("token", Text, nullable=False),
    Column("revision", Text, nullable=False),
    Column("site", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("user_id", Text, nullable=False),
    Column("problem", Text, nullable=False),
    Column("holder", Text, nullable=False),  # the server that runs it, on PostgreSQL
    Column("held_until", BigInteger, nullable=False),
)

chat_links = Table(
    "chat_links",
    metadata,
    Column("id", Text, primary_key=True),
    Column("service", Text, nullable=False),
    Column("chat", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("table_id", Text, nullable=False),
    Column("scene", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("problem", Text, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("heard", BigInteger, nullable=False),
    Index("chat_links_by_chat", "service", "chat", unique=True),
)

chat_copies = Table(
    "chat_copies",
    metadata,
    Column("link", Text, primary_key=True),
    Column("account_id", Text, primary_key=True),  # empty, unless it is in a private chat
    Column("post_id", Text, primary_key=True),
    Column("message", BigInteger, primary_key=True, autoincrement=False),
    Column("table_id", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("place", BigInteger, nullable=False),  # among the posts of its message
    Index("chat_copies_by_message", "link", "account_id", "message"),
)

private_chats = Table(
    "private_chats",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("service", Text, primary_key=True),
    Column("heard", BigInteger, nullable=False),
)

rate_limits = Table(
    "rate_limits",
    metadata,
    Column("key", Text, primary_key=True),
    Column("full_at", BigInteger, nullable=False),  # when its whole burst is available again
)

search_marks = Table(
    "search_marks",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),  # the last entry whose posts are indexed
)

# Outside the metadata, because each database builds it its own way: FTS5, or a GIN index.
search_words = table("search_words", column("table_id"), column("post_id"), column("words"))
