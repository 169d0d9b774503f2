"""One die of a pool as the odds see it: its faces' weights once rerolls are settled."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tirada.dice.limits import MAX_DICE
from tirada.dice.odds import NEGLIGIBLE
from tirada.dice.tree import Pool, faces_of
from tirada.language import Refusal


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
    rerolled, exploding, successes, failures = matches
    edges = {edge for each in (faces, *matches) if each for edge in (each.start, each.stop)}
    for face, stop in pairwise(sorted(edges)):
        weight = int(face not in rerolled)
        if pool.reroll_once:  # out of every pair of a first and a second try
            weight = weight * len(faces) + len(rerolled)
        if pool.success:
            score = (face in successes) - (face in failures)
            yield Stretch(range(score, score + 1), weight * (stop - face), face in exploding)
        else:
            yield Stretch(range(face, stop), weight, face in exploding)
