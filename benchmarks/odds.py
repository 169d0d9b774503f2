"""Exact odds from cold, against icepool. Both sides must give the same fractions."""

from collections import Counter
from fractions import Fraction
from functools import partial

import icepool

from benchmarks.comparison import Comparison, compare
from tirada.dice.exact import distribution
from tirada.dice.notation import parse
from tirada.dice.result import Outcome
from tirada.games.cthulhutech.rules.distribution import readings
from tirada.games.werewolf.rules import distribution as werewolf
from tirada.games.werewolf.rules.successes import Reckoning

DIFFICULTY = 6


class FramewerkEvaluator(icepool.MultisetEvaluator):
    """Takes the faces from 10 down, so that the ones add no state until the last step."""

    def __init__(self, count):
        self.count = count

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Descending:
            raise icepool.UnsupportedOrder
        return 0, 0

    def next_state(self, state, order, face, times):
        best, run = state
        run = run + 1 if times else 0
        best = max(best, face * times)
        if run >= 3:
            best = max(best, run * face + run * (run - 1) // 2)
        return (best, 2 * times >= self.count) if face == 1 else (best, run)


class StorytellerEvaluator(icepool.MultisetEvaluator):
    """Reads dice of three faces: a success (1), a miss (0) and a one (−1), in that order."""

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Descending:
            raise icepool.UnsupportedOrder
        return 0

    def next_state(self, successes, order, face, times):
        if face == -1:
            return max(0, successes - times), times > 0 and successes == 0
        return successes + face * times


def fresh_die(sides):
    """icepool keeps sums on the die, and `icepool.d` would hand back a warm one."""
    return icepool.Die(range(1, sides + 1))


def fractions(die):
    hands = die.denominator()
    return {outcome: Fraction(weight, hands) for outcome, weight in die.items()}


def our_framewerk(count):
    found = readings(count)
    return {
        (reading, fumbled): Fraction(weight, found.hands)
        for fumbled, weights in ((False, found.sound), (True, found.fumbled))
        for reading, weight in weights.items()
    }


def peer_framewerk(count):
    return fractions(FramewerkEvaluator(count).evaluate(fresh_die(10).pool(count)))


def our_storyteller(count):
    found = werewolf.odds(count, Reckoning(DIFFICULTY))
    return found.totals, found.outcomes[Outcome.BOTCH]


def peer_storyteller(count):
    die = icepool.Die({-1: 1, 0: DIFFICULTY - 2, 1: 11 - DIFFICULTY})
    found = fractions(StorytellerEvaluator().evaluate(die.pool(count)))
    totals = Counter()
    for (total, _), chance in found.items():
        totals[total] += chance
    return dict(totals), found[0, True]


def our_plain(text):
    return distribution.odds(parse(text)).totals


def peer_ten_highest():
    """With a new evaluator, since the one behind `Die.highest` remembers its results."""
    return fractions(
        icepool.evaluator.SumEvaluator().evaluate(fresh_die(100).pool(100).highest(10))
    )


def clear_caches():
    readings.cache_clear()
    icepool.Pool.clear_cache()
    icepool.math.comb_row_cache.clear()


def comparisons():
    for count in (15, 25):
        ours, peer = partial(our_framewerk, count), partial(peer_framewerk, count)
        yield Comparison(f"Framewerk with fumbles, {count} dice", ours, peer, 25)
    for count in (20, 40):
        ours, peer = partial(our_storyteller, count), partial(peer_storyteller, count)
        yield Comparison(f"Werewolf, {count} dice", ours, peer, 5)
    yield Comparison(
        "100d10", partial(our_plain, "100d10"), lambda: fractions(100 @ fresh_die(10)), 10, 5
    )
    yield Comparison(
        "100d100kh10",
        partial(our_plain, "100d100kh10"),
        peer_ten_highest,
        target=3,
        rounds=3,
    )


def agreed(comparison):
    if comparison.ours() != comparison.peer():
        raise SystemExit(f"Tirada and icepool disagree on: {comparison.work}")
    return comparison


if __name__ == "__main__":
    compare(map(agreed, comparisons()), "icepool", before_each=clear_caches)
