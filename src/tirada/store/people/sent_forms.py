"""The forms that have taken effect, so that one that is sent twice takes effect once."""

from sqlalchemy import Connection, delete, select

from tirada.store.db.engines import upsert
from tirada.store.db.schema import sent_forms

KEPT_FOR = 24 * 3_600_000


def claim(connection: Connection, key: str, outcome: str, now: int) -> bool:
    """Of several transactions that try, one gets True."""
    insert = upsert(connection, sent_forms).values(key=key, outcome=outcome, sent_at=now)
    return bool(
        connection.execute(insert.on_conflict_do_nothing().returning(sent_forms.c.key)).all()
    )


def outcome_of(connection: Connection, key: str) -> str | None:
    found: str | None = connection.scalar(
        select(sent_forms.c.outcome).where(sent_forms.c.key == key)
    )
    return found


def forget_old(connection: Connection, now: int) -> None:
    connection.execute(delete(sent_forms).where(sent_forms.c.sent_at < now - KEPT_FOR))
