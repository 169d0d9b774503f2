"""Tables that are being imported. A server that is killed meanwhile leaves their rows behind."""

from sqlalchemy import Connection, select

from tirada.store.db import schema, settings
from tirada.store.db.database import StorageFailed
from tirada.store.log import table_log

ABANDONED_AFTER = 24 * 3_600_000  # until then, another server may still be at it

_PREFIX = "importing "


def begin(connection: Connection, table_id: str, now: int) -> None:
    settings.setdefault(connection, _PREFIX + table_id, str(now))


def finish(connection: Connection, table_id: str, began: int) -> None:
    if not settings.take(connection, _PREFIX + table_id, str(began)):
        raise StorageFailed("storage.failed")  # it was taken for abandoned, and has gaps


def abandon(connection: Connection, table_id: str, began: int) -> None:
    settings.take(connection, _PREFIX + table_id, str(began))
    table_log.erase_table(connection, table_id)


def erase_abandoned(connection: Connection, now: int) -> None:
    begun = select(schema.settings).where(schema.settings.c.key.startswith(_PREFIX))
    for key, began in connection.execute(begun).all():
        if now - int(began) > ABANDONED_AFTER and settings.take(connection, key, began):
            table_log.erase_table(connection, key.removeprefix(_PREFIX))
