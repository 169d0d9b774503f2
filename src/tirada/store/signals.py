"""Wake-up calls between the servers that share a PostgreSQL database.

A signal may be lost, so none carries anything that must last: the log is the truth.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence

from sqlalchemy import URL, Connection, text

from tirada.store.engines import POSTGRES_PATIENCE

LISTENER_NAME = "tirada-listener"
_NOTIFY = text("SELECT pg_notify('tirada', signal) FROM unnest(CAST(:signals AS text[])) signal")
_RETRY_SECONDS = 0.5

logger = logging.getLogger("tirada.store")


def send(connection: Connection, signals: Sequence[str]) -> None:
    """They go out when the transaction commits."""
    connection.execute(_NOTIFY, {"signals": list(signals)})


async def listen(
    url: URL, on_signal: Callable[[str], None], on_connect: Callable[[], None]
) -> None:
    """Listen until cancelled. `on_connect` is the cue to look for whatever was missed."""
    import psycopg

    while True:
        try:
            async with await psycopg.AsyncConnection.connect(
                url.render_as_string(hide_password=False),
                autocommit=True,
                application_name=LISTENER_NAME,
                **POSTGRES_PATIENCE,
            ) as connection:
                await connection.execute("LISTEN tirada")
                logger.info("Listening to PostgreSQL")
                on_connect()
                async for signal in connection.notifies():
                    on_signal(signal.payload)
        except psycopg.Error:
            await asyncio.sleep(_RETRY_SECONDS)
