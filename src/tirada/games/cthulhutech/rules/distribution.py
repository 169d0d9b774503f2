"""The exact distribution of a Framewerk reading, with its fumbles.

A hand reads at most `limit` when no face shows more than `limit // face` times and no run adds
up to more. Such hands can be counted face by face, and the counts for one limit and the next
differ by the hands that read exactly that.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import factorial
from types import MappingProxyType
from typing import TypeAlias

from tirada.games.cthulhutech.rules.reading import SHORTEST_RUN, SIDES, ones_to_fumble
from tirada.language import Refusal

MAX_ODDS_DICE = 60

_FACES = range(SIDES, 0, -1)
_LONGEST_RUN = sum(_FACES)
_RUNS = sorted(
    (
        (sum(range(bottom, top + 1)), top, bottom)
        for top in _FACES
        for bottom in range(1, top - SHORTEST_RUN + 2)
    ),
    reverse=True,
)


@dataclass(frozen=True, slots=True)
class Readings:
    """How many of the equally likely `hands` give each reading, in rising order."""

    sound: Mapping[int, int]
    fumbled: Mapping[int, int]
    hands: int


@cache
def readings(count: int) -> Readings:
    if count > MAX_ODDS_DICE:
        raise Refusal("dice.odds.too_many", most=MAX_ODDS_DICE)
    sound, fumbled = {}, {}
    sound_below = fumbled_below = 0
    for limit, sound_within, fumbled_within in _Hands(count).within_each_limit():
        sound[limit] = sound_within - sound_below
        fumbled[limit] = fumbled_within - fumbled_below
        sound_below, fumbled_below = sound_within, fumbled_within
    return Readings(_frozen(sound), _frozen(fumbled), SIDES**count)


def _frozen(weights: Mapping[int, int]) -> Mapping[int, int]:
    return MappingProxyType({value: weights[value] for value in sorted(weights) if weights[value]})


def _run_breakers(limit: int) -> list[int]:
    """By face, the face that would take a run down from it past the limit; 0 if none would."""
    breakers = [0] * (SIDES + 1)
    for worth, top, bottom in _RUNS:
        if worth <= limit:
            break
        breakers[top] = bottom
    return breakers


# The partial hands so far, by the face that the run in progress must not reach.
_Runs: TypeAlias = dict[int, int]
# A face, the most times that it may show, and the breakers of runs from it and from the next.
_Step: TypeAlias = tuple[int, int, int, int]


class _Hands:
    """Counts hands of one size with exponential generating functions.

    The ways to roll k dice are held times count! / k!, which is an integer. All the k are packed in
    one big integer, `width` bits apiece and lowest for the fewest dice left to roll, so that taking
    in one more die is a shift and a division.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        scale = factorial(count)
        self.width = scale.bit_length() + 12  # ten faces bring at most 10**k / k! < 2**12 ways
        self.unrolled = scale << self.width * count
        self.orders = [factorial(ones) for ones in range(count + 1)]

    def within_each_limit(self) -> Iterator[tuple[int, int, int]]:
        """Each reading that there can be, with the sound and the fumbled hands up to it."""
        count = self.count
        sets = {face * times for face in _FACES for times in range(count + 1)}
        # Neighbouring limits ask the same of the first faces, so each step is kept for the next.
        steps: list[tuple[_Step, _Runs]] = []
        for limit in sorted(sets.union(worth for worth, _, _ in _RUNS)):
            breakers = _run_breakers(limit)
            runs = {breakers[SIDES]: self.unrolled}
            for depth, face in enumerate(self._faces_in_order(limit)):
                most = count if limit >= face * count else limit // face
                step = (face, most, breakers[face], breakers[face - 1])
                if depth == len(steps) or steps[depth][0] != step:
                    steps[depth:] = [(step, self._with_face(runs, step))]
                runs = steps[depth][1]
            yield limit, *self._with_ones(runs, min(limit, count))

    def _faces_in_order(self, limit: int) -> Sequence[int]:
        """All but the ones. Once no run matters, the faces that no limit binds can go first."""
        unbound = limit // self.count if limit >= _LONGEST_RUN and self.count else 1
        return [*range(2, min(unbound, SIDES) + 1), *range(SIDES, max(unbound, 1), -1)]

    def _with_face(self, runs: _Runs, step: _Step) -> _Runs:
        face, most, _, next_breaker = step
        width, showings = self.width, range(2, most + 1)
        # Without this face, a new run may start at the next one.
        after = {next_breaker: sum(runs.values())}
        for breaker, ways in runs.items():
            if breaker != face and most:
                ways >>= width
                total = after.get(breaker, 0) + ways
                for times in showings:
                    ways = (ways >> width) // times
                    total += ways
                after[breaker] = total
        return after

    def _with_ones(self, runs: _Runs, most: int) -> tuple[int, int]:
        """Fills every partial hand with ones, and splits the hands into sound and fumbled."""
        every = sum(runs.values())
        open_to_ones = every - runs.get(1, 0)
        coefficient = (1 << self.width) - 1
        by_ones = [every & coefficient]
        for orders in self.orders[1 : most + 1]:
            open_to_ones >>= self.width
            by_ones.append((open_to_ones & coefficient) // orders)
        fumble = ones_to_fumble(self.count)
        return sum(by_ones[:fumble]), sum(by_ones[fumble:])
