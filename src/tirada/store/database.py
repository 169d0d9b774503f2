"""The event loop's way in: every transaction runs on a thread."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Engine
from sqlalchemy.exc import DataError, DBAPIError

from tirada.language import Refusal
from tirada.store import engines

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
        self._readers = ThreadPoolExecutor(engines.CONNECTIONS - 2, "tirada-read")
        self._writers = ThreadPoolExecutor(2 if self.shared else 1, "tirada-write")
        self._last_failure = ""

    def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(
            self._readers, self._run, engines.reading, lambda link: work(link, *args, **kwargs)
        )

    def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Done when the work is durable. If it raises, nothing of it is kept."""
        return asyncio.get_running_loop().run_in_executor(
            self._writers, self._run, engines.writing, lambda link: work(link, *args, **kwargs)
        )

    def call_writer(self, job: Callable[[], None]) -> None:
        """For a job that decides what to write only when its turn comes. It must not raise."""
        self._writers.submit(job)

    def write_here(self, work: Callable[[Connection], T]) -> T:
        """`write`, from a job that is already on the writer's thread."""
        return self._run(engines.writing, work)

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self._engine.dispose()

    def _run(
        self,
        transaction: Callable[[Engine], AbstractContextManager[Connection]],
        work: Callable[[Connection], T],
    ) -> T:
        try:
            with transaction(self._engine) as connection:
                result = work(connection)
        except (DataError, UnicodeEncodeError) as error:
            raise Refusal("storage.bad_text") from error
        except DBAPIError as error:
            if (cause := engines.cause_of(error)) != self._last_failure:
                logger.error("The database failed: %s", cause)
            self._last_failure = cause
            raise StorageFailed("storage.failed") from error
        if self._last_failure and transaction is engines.writing:
            logger.info("The database takes writes again")
            self._last_failure = ""
        return result
