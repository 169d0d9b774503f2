"""The few values that belong to the whole server."""

from sqlalchemy import Connection, delete, select

from tirada.store.db.engines import upsert
from tirada.store.db.schema import settings


def get(connection: Connection, key: str) -> str | None:
    value: str | None = connection.scalar(select(settings.c.value).where(settings.c.key == key))
    return value


def setdefault(connection: Connection, key: str, value: str) -> str:
    """The stored value, which is this one unless another came first."""
    connection.execute(
        upsert(connection, settings).values(key=key, value=value).on_conflict_do_nothing()
    )
    return get(connection, key) or value


def put(connection: Connection, key: str, value: str) -> None:
    insert = upsert(connection, settings).values(key=key, value=value)
    connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_={"value": value}))


def remove(connection: Connection, key: str) -> None:
    connection.execute(delete(settings).where(settings.c.key == key))


def take(connection: Connection, key: str, value: str) -> bool:
    """Remove it if it has that value. Of several who try, one gets True."""
    taken = delete(settings).where(settings.c.key == key, settings.c.value == value)
    return connection.execute(taken).rowcount == 1
