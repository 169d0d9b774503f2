"""What can be read off a hand. A real hand and the odds are read by the same three steps."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import groupby
from operator import add
from typing import Any, NamedTuple

from tirada.dice.tree import Condition

EVERY_POOL = "all"


def _longest_run(values: Sequence[int]) -> int:
    runs = groupby(enumerate(sorted(set(values))), lambda pair: pair[1] - pair[0])
    return max((len(list(run)) for _, run in runs), default=0)


_OF_KEPT_DICE: dict[str, Callable[[Sequence[int]], int]] = {
    "highest": sum,
    "lowest": lambda negated: -sum(negated),
    "pairs": lambda values: sum(times // 2 for times in Counter(values).values()),
    "alike": lambda values: max(Counter(values).values(), default=0),
    "run": _longest_run,
}
READINGS = ("sum", "count", *_OF_KEPT_DICE)


class Reading(NamedTuple):
    function: str  # one of `READINGS`
    pool: str
    among: Condition | None = None  # the dice that it looks at
    kept: int = 1  # by `highest` and `lowest`

    def sees(self, pool: str, value: int) -> bool:
        return self.pool in (pool, EVERY_POOL) and (self.among is None or self.among.holds(value))

    @property
    def nothing(self) -> Any:
        return () if self.function in _OF_KEPT_DICE else 0

    def of_die(self, pool: str, value: int) -> Any:
        """As much of one die as it needs to remember."""
        if not self.sees(pool, value):
            return self.nothing
        if self.function in _OF_KEPT_DICE:
            return (-value if self.function == "lowest" else value,)[: self.kept]
        return value if self.function == "sum" else 1

    def join(self) -> Callable[[Any, Any], Any]:
        """What it remembers of two parts of a hand, from what it does of each."""
        if self.function not in _OF_KEPT_DICE:
            return add
        kept = self.kept if self.function in ("highest", "lowest") else None
        return max if kept == 1 else lambda some, more: tuple(sorted(some + more)[::-1][:kept])

    def finish(self) -> Callable[[Any], int]:
        """Its result, from what it remembers of the whole hand."""
        return _OF_KEPT_DICE.get(self.function, int)

    def of_hand(self, hand: Sequence[tuple[str, int]]) -> int:
        dice = (self.of_die(pool, value) for pool, value in hand)
        return self.finish()(reduce(self.join(), dice, self.nothing))

    def picks(self, hand: Sequence[tuple[str, int]]) -> list[int]:
        """The places of the dice that it counts, for a card to light up."""
        seen = {at: value for at, (pool, value) in enumerate(hand) if self.sees(pool, value)}
        if self.function in ("highest", "lowest"):
            ranked = sorted(seen, key=seen.__getitem__, reverse=self.function == "highest")
            return ranked[: self.kept]
        times = Counter(seen.values())
        least = {"pairs": 2, "alike": max(times.values(), default=0)}.get(self.function, 0)
        return [at for at, value in seen.items() if times[value] >= least]
