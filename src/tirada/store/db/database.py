"""The event loop's way in: every transaction runs on a thread."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DataError, DBAPIError

from tirada.language import Refusal
from tirada.store.db import engines, locks

P = ParamSpec("P")
T = TypeVar("T")

logger = logging.getLogger("tirada.store")


class StorageFailed(Refusal):
    """The database could not be reached or written. The same command may be sent again."""


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.shared = engines.sqlite_file(url) is None  # other servers may be using it
        self._engine = engines.open_engine(url)
        if self.shared:
            locks.mark_as_served(self._engine)
        self._readers = ThreadPoolExecutor(engines.CONNECTIONS - 2, "tirada-read")
        self._writers = ThreadPoolExecutor(2 if self.shared else 1, "tirada-write")
        self._sole_writer = None if self.shared else engines.SoleWriter(self._engine)
        self._last_failure = ""
        self.last_write = time.monotonic()

    def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(
            self._readers, self._run, self._read, lambda link: work(link, *args, **kwargs)
        )

    def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Done when the work is durable. If it raises, nothing of it is kept."""
        return asyncio.get_running_loop().run_in_executor(
            self._writers, self._write, lambda link: work(link, *args, **kwargs)
        )

    def maintain(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """On SQLite's writer and in no transaction, for what cannot run inside one."""
        assert self._sole_writer
        return asyncio.get_running_loop().run_in_executor(
            self._writers, self._run, self._sole_writer.outside_transaction, work
        )

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        if self._sole_writer:
            self._sole_writer.close()
        self._engine.dispose()

    def _read(self, work: Callable[[Connection], T]) -> T:
        with engines.reading(self._engine) as connection:
            return work(connection)

    def _write(self, work: Callable[[Connection], T]) -> T:
        result = self._run(self._sole_writer.write if self._sole_writer else self._transact, work)
        self.last_write = time.monotonic()
        if self._last_failure:
            logger.info("The database takes writes again")
            self._last_failure = ""
        return result

    def _transact(self, work: Callable[[Connection], T]) -> T:
        with engines.writing(self._engine) as connection:
            return work(connection)

    def _run(self, transaction: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return transaction(*args, **kwargs)
        except (DataError, UnicodeEncodeError) as error:
            raise Refusal("storage.bad_text") from error
        except DBAPIError as error:
            if (cause := engines.cause_of(error)) != self._last_failure:
                logger.error("The database failed: %s", cause)
            self._last_failure = cause
            raise StorageFailed("storage.failed") from error
