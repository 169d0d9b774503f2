"""One die of a pool as the odds see it: its faces' weights once rerolls are settled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise, product

from msgspec.structs import replace

from tirada.dice.limits import MAX_DICE
from tirada.dice.odds import NEGLIGIBLE
from tirada.dice.tree import Pool, faces_of
from tirada.language import Refusal

_MOST_COMPOUND_VALUES = 2_000
_MOST_COMPOUND_STEPS = 200_000


@dataclass(frozen=True, slots=True)
class Stretch:
    """Neighbouring faces that every modifier treats alike."""

    scores: range  # what they add to the total: their own values, or one score if dice are counted
    weight: int  # of each score
    explodes: bool


class WeightedDie:
    def __init__(self, pool: Pool) -> None:
        self.stretches = [stretch for stretch in _stretches(pool) if stretch.weight]
        self.settling = self._weight(explodes=False)
        self.exploding = self._weight(explodes=True)
        self.weight = self.settling + self.exploding
        self.steps = 0  # that it took to work out
        if pool.compounds and (pool.selections or pool.success):  # a mere sum is as if it did not
            self._compound(pool)

    def _compound(self, pool: Pool) -> None:
        """Its explosions are followed here, so its weight is more than that of what is listed."""
        plain = WeightedDie(replace(pool, selections=(), success=None, failure=None))
        depth, left_out = 1, Fraction(plain.exploding, plain.weight)
        while left_out * max(1, pool.count) > NEGLIGIBLE:
            depth, left_out = depth + 1, left_out * plain.exploding / plain.weight
            if depth * pool.sides > _MOST_COMPOUND_VALUES:
                raise Refusal("dice.odds.too_much_work")
        faces = [(n, it.weight, it.explodes) for it in plain.stretches for n in it.scores]
        self.steps = depth**2 * len(faces) * len(plain.span(explodes=True))
        if self.steps > _MOST_COMPOUND_STEPS:
            raise Refusal("dice.odds.too_much_work")
        values, rolling = Counter[int](), {0: 1}
        for later in reversed(range(depth)):
            following, scale = Counter[int](), plain.weight**later
            for (so_far, ways), (face, weight, explodes) in product(rolling.items(), faces):
                if explodes:
                    following[so_far + face] += ways * weight
                else:
                    values[so_far + face] += ways * weight * scale
            rolling = following
        self.stretches = [
            Stretch(range(score, score + 1), sum(values[it] for it in same), explodes=False)
            for score, same in groupby(sorted(values), pool.score)
        ]
        self.settling, self.exploding, self.weight = values.total(), 0, plain.weight**depth

    def _weight(self, explodes: bool) -> int:
        return sum(len(s.scores) * s.weight for s in self.stretches if s.explodes == explodes)

    def span(self, explodes: bool) -> range:
        """From the lowest to the highest score of the faces that explode, or that do not."""
        scores = [stretch.scores for stretch in self.stretches if stretch.explodes == explodes]
        return range(
            min((each.start for each in scores), default=0),
            max((each.stop for each in scores), default=1),
        )

    def polynomial(self, explodes: bool) -> list[int]:
        """The weight of each score in that span."""
        span = self.span(explodes)
        weights = [0] * len(span)
        for stretch in self.stretches:
            if stretch.explodes == explodes:
                for score in stretch.scores:
                    weights[score - span.start] += stretch.weight
        return weights

    def explosions_to_follow(self, count: int) -> int:
        """The fewest explosions in a pool that leave out only a negligible chance of more."""
        if not self.exploding:
            return 0
        hands = self.weight**count
        exactly = listed = self.settling**count
        explosions = 0
        while (hands - listed) * NEGLIGIBLE.denominator > hands:
            explosions += 1
            if count + explosions > MAX_DICE:
                raise Refusal("dice.odds.too_explosive", most=MAX_DICE)
            exactly = exactly * self.exploding * (count + explosions - 1) // explosions
            hands, listed = hands * self.weight, listed * self.weight + exactly
        return explosions


def _stretches(pool: Pool) -> Iterator[Stretch]:
    """From the lowest face up."""
    faces = faces_of(pool.sides)
    matches = [pool.matching(c) for c in (pool.reroll, pool.explode, pool.success, pool.failure)]
    rerolled, exploding, _, _ = matches
    unclamped = range(max(faces.start, pool.values.start), min(faces.stop, pool.values.stop))
    ranges = (faces, unclamped, *matches)
    edges = {edge for each in ranges if each for edge in (each.start, each.stop)}
    for face, stop in pairwise(sorted(edges)):
        weight, explodes = int(face not in rerolled), face in exploding
        if pool.reroll_once:  # out of every pair of a first and a second try
            weight = weight * len(faces) + len(rerolled)
        if pool.success or face not in unclamped:
            score = pool.score(pool.clamped(face))
            yield Stretch(range(score, score + 1), weight * (stop - face), explodes)
        else:
            toll = pool.penetrates and explodes  # taken from this die instead of from the next
            yield Stretch(range(face - toll, stop - toll), weight, explodes)
