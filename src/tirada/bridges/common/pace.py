"""Keeping within a service's rates, for one that does not announce them."""

import asyncio
import time
from collections import deque


class Pace:
    """Each limit is so many calls in so many seconds."""

    def __init__(self, *limits: tuple[int, float]) -> None:
        self._limits = limits
        self._calls: deque[float] = deque(maxlen=max(count for count, _ in limits))
        self._held_until = 0.0

    async def rest(self) -> None:
        while (seconds := self._free_at() - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(seconds)

    async def take(self) -> None:
        await self.rest()
        self._calls.append(time.monotonic())

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    def _free_at(self) -> float:
        calls = self._calls
        ends = [calls[-count] + seconds for count, seconds in self._limits if len(calls) >= count]
        return max([self._held_until, *ends])
