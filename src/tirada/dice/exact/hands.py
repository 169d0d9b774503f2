"""The joint odds of some readings of a hand of several pools."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from tirada.dice.odds import NEGLIGIBLE
from tirada.dice.readings import Reading
from tirada.dice.tree import Pool, faces_of
from tirada.language import Refusal

Remembered: TypeAlias = tuple[Any, ...]
"""By each reading."""


class Hands(NamedTuple):
    """Where dice explode, the weights add up to a little less than `hands`."""

    by_readings: dict[tuple[int, ...], int]
    hands: int


class Budget:
    """Work is refused as it goes, since how much the readings remember is hard to foresee."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise Refusal("dice.odds.too_much_work")


def joint(pools: Mapping[str, Pool], readings: Sequence[Reading], budget: Budget) -> Hands:
    """Die by die, holding only what the readings remember."""
    counter = _Counter(readings, budget)
    held, hands = {counter.nothing: 1}, 1
    dice = sum(pool.count for pool in pools.values())
    for name, pool in pools.items():
        if pool.count:
            die, weight = counter.one_die(name, pool, dice)
            for _ in range(pool.count):
                held, hands = counter.together(held, die, hands), hands * weight
    found = Counter[tuple[int, ...]]()
    for remembered, weight in held.items():
        found[tuple(map(Reading.finish, readings, remembered))] += weight
    return Hands(found, hands)


class _Counter:
    def __init__(self, readings: Sequence[Reading], budget: Budget) -> None:
        self.nothing = tuple(each.nothing for each in readings)
        self._readings = readings
        self._joins = [each.join() for each in readings]
        self._budget = budget

    def together(
        self, first: Mapping[Remembered, int], second: Mapping[Remembered, int], hands: int
    ) -> dict[Remembered, int]:
        found: dict[Remembered, int] = {}
        longest = max(
            (len(it) for it in next(reversed(list(first))) if type(it) is tuple), default=0
        )
        size = 1 + len(self._joins) + hands.bit_length() // 500 + longest // 4
        self._budget.spend(len(first) * len(second) * size)
        for some, ways in first.items():
            for more, weight in second.items():
                both = tuple(
                    [join(*pair) for join, *pair in zip(self._joins, some, more, strict=True)]
                )
                found[both] = found.get(both, 0) + ways * weight
        return found

    def one_die(self, name: str, pool: Pool, dice: int) -> tuple[dict[Remembered, int], int]:
        """With its explosions, as far as they are not negligible. Gives its whole weight too."""
        faces, rerolled = faces_of(pool.sides), pool.matching(pool.reroll)
        exploding = pool.matching(pool.explode)
        weights = {face: int(face not in rerolled) for face in faces}
        if pool.reroll_once:
            weights = {face: it * len(faces) + len(rerolled) for face, it in weights.items()}
        each = sum(weights.values())
        found, whole = Counter[Remembered](), 1
        rolling: dict[tuple[Remembered, int], int] = {(self.nothing, 0): 1}  # and what compounds
        while rolling and Fraction(sum(rolling.values()) * dice, whole) > NEGLIGIBLE:
            self._budget.spend((len(rolling) * len(faces) + len(found)) * (2 + len(self._joins)))
            toll, following = pool.penetrates and whole > 1, Counter[tuple[Remembered, int]]()
            found, whole = Counter({it: ways * each for it, ways in found.items()}), whole * each
            for (remembered, carried), ways in rolling.items():
                for face in filter(weights.__getitem__, faces):
                    value = carried + pool.clamped(face) - toll
                    if face not in exploding:
                        found[self._plus(remembered, name, value)] += ways * weights[face]
                    elif pool.compounds:
                        following[remembered, value] += ways * weights[face]
                    else:
                        following[self._plus(remembered, name, value), 0] += ways * weights[face]
            rolling = following
        return found, whole

    def _plus(self, remembered: Remembered, pool: str, value: int) -> Remembered:
        steps = zip(self._joins, remembered, self._readings, strict=True)
        return tuple([join(some, reading.of_die(pool, value)) for join, some, reading in steps])
