"""The threads that write. They take jobs in the order given."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from queue import SimpleQueue
from threading import Thread
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Writers(Executor):
    """Unlike a `ThreadPoolExecutor`, it can take a job without the cost of a future."""

    def __init__(self, count: int) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._threads = [
            Thread(target=self._work, name="tirada-write", daemon=True) for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()

    def call(self, job: Callable[[], None]) -> None:
        """The job must not raise."""
        if not self._threads:
            raise RuntimeError("the database is closed")
        self._jobs.put(job)

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()

        def job() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        self.call(job)
        return future

    def close(self) -> None:
        """Returns when the jobs already given are done."""
        threads, self._threads = self._threads, []
        for _ in threads:
            self._jobs.put(None)
        for thread in threads:
            thread.join()

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
            del job  # or an idle thread would keep its table in memory
