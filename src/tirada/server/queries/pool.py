"""Odds, forecasts and a library's files run in worker processes, so that none can stall a table."""

import asyncio
import pickle
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from tirada.language import Refusal
from tirada.server.common.background import Background
from tirada.server.common.refusals import Fault
from tirada.server.queries import worker as worker_program
from tirada.server.queries.worker import LENGTH_BYTES, Report, Work, framed
from tirada.table.engine.dispatch import Line, answer
from tirada.table.model.layout import Blocks
from tirada.table.model.pages import Page
from tirada.table.model.state import State, tag_of

ASKED_SECONDS = 120
PREVIEW_SECONDS = 5
FILE_SECONDS = 60
_IDLE_SECONDS = 120
# Starting a worker costs more than most previews, so one that is nearly done is spared.
_GRACE_SECONDS = 0.5

T = TypeVar("T")
OnProgress = Callable[[int, int], None]


class _Lane:
    """First come, first served, and one place at a time for each account."""

    def __init__(self, workers: int, seconds: int) -> None:
        self.places = asyncio.Semaphore(workers)
        self.seconds = seconds
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn_of(self, account_id: str) -> asyncio.Lock:
        return self._turns.setdefault(account_id, asyncio.Lock())


class Queries:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._asked = _Lane(workers=3, seconds=ASKED_SECONDS)
        self._previews = _Lane(workers=2, seconds=PREVIEW_SECONDS)
        self._files = _Lane(workers=2, seconds=FILE_SECONDS)
        self._workers: set[Process] = set()
        self._idle: list[tuple[Process, float]] = []

    def start(self) -> None:
        self._background.every(_IDLE_SECONDS / 4, self._retire_idle)

    async def stop(self) -> None:
        for worker in list(self._workers):
            await self._kill(worker)

    async def ask(
        self, account_id: str, state: State, line: Line, on_progress: OnProgress | None
    ) -> Blocks:
        work = partial(answer, line=line)
        return await self._run(self._asked, account_id, state, work, on_progress)

    async def preview(self, account_id: str, state: State, line: Line) -> Blocks:
        return await self._run(self._previews, account_id, state, partial(answer, line=line), None)

    async def try_file(self, account_id: str, state: State, work: Work[T]) -> T:
        return await self._run(self._files, account_id, state, work, None)

    async def _run(
        self,
        lane: _Lane,
        account_id: str,
        state: State,
        job: Work[T],
        on_progress: OnProgress | None,
    ) -> T:
        async with lane.turn_of(account_id), lane.places:
            # Undo's steps and the notebook stay behind.
            records = {tag: it for tag, it in state.records.items() if tag != tag_of(Page)}
            question = framed((job, State(state.game, records)))
            work = asyncio.create_task(self._consult(question, on_progress))
            try:
                await asyncio.wait([work], timeout=lane.seconds)
            except asyncio.CancelledError:
                await asyncio.wait([work], timeout=_GRACE_SECONDS)
                raise
            finally:
                if out_of_time := work.cancel():
                    await asyncio.wait([work])
        if out_of_time:
            raise Refusal("query.too_slow", seconds=lane.seconds)
        outcome: T | Refusal = work.result()
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    async def _consult(self, question: bytes, on_progress: OnProgress | None) -> Any:
        """The answer, or a refusal."""
        worker = await self._take_worker()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(question)
            while True:
                length = int.from_bytes(await worker.stdout.readexactly(LENGTH_BYTES))
                report: Report = pickle.loads(await worker.stdout.readexactly(length))
                if report[0] != "progress":
                    self._idle.append((worker, time.monotonic()))
                    return report[1]
                if on_progress:
                    on_progress(*report[1])
        except BaseException as error:
            await self._kill(worker)
            if isinstance(error, asyncio.IncompleteReadError):
                return Fault("server.fault")
            raise

    async def _take_worker(self) -> Process:
        while self._idle:
            worker, _ = self._idle.pop()
            if worker.returncode is None:
                return worker
            self._workers.discard(worker)
        # -P keeps the folder that the server was started from off the module path.
        worker = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", worker_program.__name__, stdin=PIPE, stdout=PIPE
        )
        self._workers.add(worker)
        return worker

    async def _retire_idle(self) -> None:
        while self._idle and self._idle[0][1] < time.monotonic() - _IDLE_SECONDS:
            await self._kill(self._idle.pop(0)[0])

    async def _kill(self, worker: Process) -> None:
        self._workers.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
