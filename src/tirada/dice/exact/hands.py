"""The joint odds of some readings of a hand of several pools."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

from tirada.dice.odds import NEGLIGIBLE
from tirada.dice.readings import Reading
from tirada.dice.tree import Pool, faces_of
from tirada.language import Refusal

Remembered: TypeAlias = tuple[Any, ...]
"""By each reading."""
_Ways: TypeAlias = dict[Remembered, int]


class Hands(NamedTuple):
    """A row for each kind of hand. Where dice explode, the weights fall a little short."""

    columns: dict[Reading, list[int]]
    weights: list[int]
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
    if not readings:
        return Hands({}, [1], 1)
    counter = _Counter(readings, budget)
    held, hands = {counter.nothing: 1}, 1
    dice = sum(pool.count for pool in pools.values())
    for name, pool in pools.items():
        if pool.count:
            die, weight = counter.one_die(name, pool, dice)
            for _ in range(pool.count):
                held, hands = counter.together(held, die, hands), hands * weight
    remembered = zip(readings, zip(*held, strict=True), strict=True)
    columns = {each: list(map(each.finish(), column)) for each, column in remembered}
    return Hands(columns, list(held.values()), hands)


class _Counter:
    def __init__(self, readings: Sequence[Reading], budget: Budget) -> None:
        self.nothing = tuple([each.nothing for each in readings])
        self._readings = readings
        self._joins = [each.join() for each in readings]
        self._budget = budget

    def together(self, first: _Ways, second: _Ways, hands: int) -> _Ways:
        """Each hand of the one with each of the other. The longer goes a column at a time."""
        many, few = (first, second) if len(first) > len(second) else (second, first)
        if not few or few == {self.nothing: 1}:
            return many if few else few
        longest = max([len(it) for it in next(reversed(many)) if type(it) is tuple], default=0)
        size = 1 + len(self._joins) + hands.bit_length() // 500 + longest // 4
        self._budget.spend(len(many) * len(few) * size)
        found: _Ways = defaultdict(int)
        columns = list(zip(*many, strict=True))
        for more, weight in few.items():
            joined = [
                map(join, column, repeat(one)) if one else column
                for join, column, one in zip(self._joins, columns, more, strict=True)
            ]
            for both, ways in zip(zip(*joined, strict=True), many.values(), strict=True):
                found[both] += ways * weight
        return found

    def one_die(self, name: str, pool: Pool, dice: int) -> tuple[_Ways, int]:
        """With its explosions, as far as they are not negligible. Gives its whole weight too."""
        faces, rerolled = faces_of(pool.sides), pool.matching(pool.reroll)
        exploding = pool.matching(pool.explode)
        weights = {face: 1 for face in faces if face not in rerolled}
        if pool.reroll_once:
            weights = {face: weights.get(face, 0) * len(faces) + len(rerolled) for face in faces}
        each, again = sum(weights.values()), sum([weights.get(face, 0) for face in exploding])
        found: _Ways = {}
        earlier, carried = {self.nothing: 1}, {0: 1}  # dice of their own, or one that compounds
        whole = unfinished = 1
        while unfinished * dice * NEGLIGIBLE.denominator > whole:
            self._budget.spend((len(carried) * len(faces) + len(found)) * (2 + len(self._joins)))
            toll = pool.penetrates and whole > 1
            settled, exploded = defaultdict[int, int](int), defaultdict[int, int](int)
            for so_far, ways in carried.items():
                for face, weight in weights.items():
                    values = exploded if face in exploding else settled
                    values[so_far + pool.clamped(face) - toll] += ways * weight
            shorter, found = found, dict(self.together(earlier, self._seen(name, settled), whole))
            for remembered, ways in shorter.items():
                found[remembered] = found.get(remembered, 0) + ways * each
            if pool.compounds:
                carried = exploded
            elif exploded:
                earlier = self.together(earlier, self._seen(name, exploded), whole)
            whole, unfinished = whole * each, unfinished * again
        return found, whole

    def _seen(self, pool: str, values: Mapping[int, int]) -> _Ways:
        found: _Ways = defaultdict(int)
        for value, ways in values.items():
            found[tuple([each.of_die(pool, value) for each in self._readings])] += ways
        return found
