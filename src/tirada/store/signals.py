"""Wake-up calls between the servers that share a PostgreSQL database.

A signal may be lost, so none carries anything that must last: the log is the truth.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence

from sqlalchemy import URL, Connection, text

LISTENER_NAME = "tirada-listener"
_NOTIFY = text("SELECT pg_notify('tirada', signal) FROM unnest(CAST(:signals AS text[])) signal")
_QUIET_SECONDS = 10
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
                connect_timeout=5,
                tcp_user_timeout=_QUIET_SECONDS * 1000,
            ) as connection:
                await connection.execute("LISTEN tirada")
                logger.info("Listening to PostgreSQL")
                on_connect()
                while True:
                    async for signal in connection.notifies(timeout=_QUIET_SECONDS):
                        on_signal(signal.payload)
                    # A connection that was cut without a word only shows it when used.
                    await connection.execute("SELECT 1")
        except psycopg.Error:
            await asyncio.sleep(_RETRY_SECONDS)
