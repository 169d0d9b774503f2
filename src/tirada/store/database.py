"""The event loop's way in: every transaction runs on a thread."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Table
from sqlalchemy.exc import DataError, DBAPIError

from tirada.language import Refusal
from tirada.store import engines, locks
from tirada.store.writers import Writers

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
        self._writers = Writers(2 if self.shared else 1)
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
            self._writers, self.write_here, lambda link: work(link, *args, **kwargs)
        )

    def maintain(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """On SQLite's writer and in no transaction, for what cannot run inside one."""
        assert self._sole_writer
        return asyncio.get_running_loop().run_in_executor(
            self._writers, self._run, self._sole_writer.outside_transaction, work
        )

    def call_writer(self, job: Callable[[], None]) -> None:
        """For a job that decides what to write only when its turn comes. It must not raise."""
        self._writers.call(job)

    def write_here(self, work: Callable[[Connection], T]) -> T:
        """`write`, from a job that is already on the writer's thread."""
        result = self._run(self._sole_writer.write if self._sole_writer else self._write, work)
        self._note_success()
        return result

    def insert_here(self, table: Table, values: Sequence[Any]) -> bool:
        """A quicker `write_here` for SQLite. False if the table turns any of the rows away."""
        assert self._sole_writer
        inserted = self._run(self._sole_writer.insert, table, values)
        if inserted:
            self._note_success()
        return inserted

    def checkpoint_here(self) -> None:
        """Copy SQLite's WAL into its database, from the writer's thread."""
        if self._sole_writer:
            self._sole_writer.checkpoint()

    def close(self) -> None:
        self._writers.close()
        self._readers.shutdown()
        if self._sole_writer:
            self._sole_writer.close()
        self._engine.dispose()

    def _read(self, work: Callable[[Connection], T]) -> T:
        with engines.reading(self._engine) as connection:
            return work(connection)

    def _write(self, work: Callable[[Connection], T]) -> T:
        with engines.writing(self._engine) as connection:
            return work(connection)

    def _note_success(self) -> None:
        self.last_write = time.monotonic()
        if self._last_failure:
            logger.info("The database takes writes again")
            self._last_failure = ""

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
