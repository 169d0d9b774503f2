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
    for limit, (sound_within, fumbled_within) in enumerate(_Hands(count).within_each_limit()):
        sound[limit] = sound_within - sound_below
        fumbled[limit] = fumbled_within - fumbled_below
        sound_below, fumbled_below = sound_within, fumbled_within
    return Readings(_frozen(sound), _frozen(fumbled), SIDES**count)


def _frozen(weights: Mapping[int, int]) -> Mapping[int, int]:
    return MappingProxyType({value: weights[value] for value in sorted(weights) if weights[value]})


def _run_breakers(limit: int) -> list[int]:
    """By face, the face that would take a run down from it past the limit; 0 if none would."""
    breakers = [0] * (SIDES + 1)
    if limit < _LONGEST_RUN:
        for top in _FACES:
            bottom, worth = top, top
            while bottom and (worth <= limit or top - bottom + 1 < SHORTEST_RUN):
                bottom -= 1
                worth += bottom
            breakers[top] = bottom
    return breakers


# The partial hands so far, by the face that the run in progress must not reach.
_Runs: TypeAlias = dict[int, int]
# A face, the most times that it may show, and the breakers of runs from it and from the next.
_Step: TypeAlias = tuple[int, int, int, int]


class _Hands:
    """Counts hands of one size with exponential generating functions.

    The coefficient of x**k is the number of ways to roll k dice, times count! / k!, which is an
    integer. Each polynomial is packed in one big integer, `width` bits to a coefficient, so that
    taking in a face is one multiplication.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self.scale = factorial(count)
        # Ten faces bring at most 10**k / k! < 2**12 ways, scaled twice until the division.
        self.width = 2 * self.scale.bit_length() + 12
        self.mask = (1 << self.width * (count + 1)) - 1
        # By n, one face shown from 1 to n times, scaled by n!.
        self.shown = [0]
        for times in range(1, count + 1):
            self.shown.append(self.shown[-1] * times + (1 << self.width * times))

    def within_each_limit(self) -> Iterator[tuple[int, int]]:
        """The sound hands and the fumbled hands that read at most 0, at most 1, and so on."""
        # Neighbouring limits ask the same of the first faces, so each step is kept for the next.
        steps: list[tuple[_Step, _Runs]] = []
        for limit in range(SIDES * self.count + 1):
            breakers = _run_breakers(limit)
            runs = {breakers[SIDES]: self.scale}
            for depth, face in enumerate(self._faces_in_order(limit)):
                step = (face, min(limit // face, self.count), breakers[face], breakers[face - 1])
                if depth == len(steps) or steps[depth][0] != step:
                    steps[depth:] = [(step, self._with_face(runs, step))]
                runs = steps[depth][1]
            yield self._with_ones(runs, min(limit, self.count))

    def _faces_in_order(self, limit: int) -> Sequence[int]:
        """All but the ones. Once no run matters, the faces that no limit binds can go first."""
        unbound = limit // self.count if limit >= _LONGEST_RUN else 1
        return [*range(2, unbound + 1), *range(SIDES, max(unbound, 1), -1)]

    def _with_face(self, runs: _Runs, step: _Step) -> _Runs:
        face, most, _, next_breaker = step
        shown, scale = self.shown[most], factorial(most)
        after = {
            breaker: (ways * shown & self.mask) // scale
            for breaker, ways in runs.items()
            if breaker != face
        }
        # Without this face, a new run may start at the next one.
        after[next_breaker] = after.get(next_breaker, 0) + sum(runs.values())
        return after

    def _with_ones(self, runs: _Runs, most: int) -> tuple[int, int]:
        """Fills every partial hand with ones, and splits the hands into sound and fumbled."""
        every = sum(runs.values())
        open_to_ones = every - runs.get(1, 0)
        coefficient = (1 << self.width) - 1
        by_ones = [every >> self.width * self.count] + [
            (open_to_ones >> self.width * (self.count - ones) & coefficient) // factorial(ones)
            for ones in range(1, most + 1)
        ]
        fumble = ones_to_fumble(self.count)
        return sum(by_ones[:fumble]), sum(by_ones[fumble:])
