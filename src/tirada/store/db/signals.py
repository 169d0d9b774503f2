"""Wake-up calls between the servers that share a PostgreSQL database.

A signal may be lost, so none carries anything that must last: the log is the truth.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, cast

from sqlalchemy import URL, Connection, text

from tirada.store.db import engines, locks

if TYPE_CHECKING:
    import psycopg

_NOTIFY = text("SELECT pg_notify('tirada', signal) FROM unnest(CAST(:signals AS text[])) signal")
_RETRY_SECONDS = 0.5
_SECONDS_TO_NOTICE_A_STOP = 0.2

logger = logging.getLogger("tirada.store")


def send(connection: Connection, signals: Sequence[str]) -> None:
    """They go out when the transaction commits."""
    connection.execute(_NOTIFY, {"signals": list(signals)})


class Listener:
    """On a thread, since psycopg's async connection refuses the usual event loop of Windows.

    Both callbacks run on the event loop. `on_connect` is the cue to look for whatever was missed.
    """

    def __init__(
        self, url: URL, on_signal: Callable[[str], None], on_connect: Callable[[], None]
    ) -> None:
        self.is_connected = False
        self._engine = engines.open_engine(url)
        locks.mark_as_served(self._engine)
        self._on_signal = on_signal
        self._on_connect = on_connect
        self._loop = asyncio.get_running_loop()
        self._stopping = Event()
        self._last_failure = ""
        self._thread = Thread(target=self._keep_listening, name="tirada-listen", daemon=True)
        self._thread.start()

    async def stop(self) -> None:
        self._stopping.set()
        await asyncio.to_thread(self._thread.join)
        self._engine.dispose()

    def _keep_listening(self) -> None:
        while not self._stopping.is_set():
            try:
                self._listen()
            except Exception as error:
                self.is_connected = False
                if (cause := engines.cause_of(error)) != self._last_failure:
                    logger.error("Cannot listen to PostgreSQL for other servers: %s", cause)
                self._last_failure = cause
                self._stopping.wait(_RETRY_SECONDS)

    def _listen(self) -> None:
        with engines.session(self._engine) as connection:
            connection.execute(text("LISTEN tirada"))
            logger.info("Listening to PostgreSQL")
            self.is_connected, self._last_failure = True, ""
            self._loop.call_soon_threadsafe(self._on_connect)
            driver = cast("psycopg.Connection[Any]", connection.connection.dbapi_connection)
            while not self._stopping.is_set():
                for signal in driver.notifies(timeout=_SECONDS_TO_NOTICE_A_STOP):
                    self._loop.call_soon_threadsafe(self._on_signal, signal.payload)
