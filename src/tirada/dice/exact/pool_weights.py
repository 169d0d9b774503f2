"""The distribution of one pool.

However a pool of n dice explodes, it ends as n dice that did not explode and k that did, and the
k can come in C(n + k − 1, k) orders. So each k is a pool of fixed size, and the cut is a largest k.
"""

from collections import defaultdict
from math import comb, inf

from tirada.dice.exact.polynomials import bytes_for, power, unpack
from tirada.dice.exact.weighted_die import WeightedDie
from tirada.dice.exact.weights import ByTotal, Weights, add, by_total
from tirada.dice.tree import Number, Pool


def pool_weights(pool: Pool) -> Weights:
    if pool.count == 0:
        return Weights({0: 1}, 1)
    die = WeightedDie(pool)
    cut = die.explosions_to_follow(pool.count)
    hands = die.weight ** (pool.count + cut)

    totals: defaultdict[Number, int] = defaultdict(int)
    for explosions in range(cut + 1):
        orders = comb(pool.count + explosions - 1, explosions) * die.weight ** (cut - explosions)
        if pool.selections:
            ranks = pool.kept_ranks(pool.count + explosions)
            part = _kept(die, (pool.count, explosions), ranks)
        else:
            part = _summed(die, explosions, explodes=True)
        for total, weight in part.items():
            totals[total] += weight * orders

    if pool.selections:
        return Weights(dict(totals), hands, -inf if pool.explode else inf)
    settled = _summed(die, pool.count, explodes=False)
    if not die.exploding:
        return Weights(settled, hands, -inf if pool.explode else inf)
    least_added = die.span(explodes=True).start
    clearance = (cut + 1) * least_added if least_added >= 0 else -inf
    return Weights(add(totals, settled, hands), hands, clearance)


def _summed(die: WeightedDie, count: int, explodes: bool) -> ByTotal:
    if count == 0:
        return {0: 1}
    return by_total(power(die.polynomial(explodes), count), die.span(explodes).start * count)


def _kept(die: WeightedDie, counts: tuple[int, int], ranks: range) -> ByTotal:
    """The sum of some ranks among dice that did not explode and dice that did, by their counts.

    Deals the dice out face by face, from the nearer end, until the last kept rank is filled.
    Each way to have dealt some dice holds a polynomial of the sum so far, packed in an integer.
    """
    ahead = [die.settling, die.exploding]  # the weight of the faces not yet dealt
    hands = ahead[0] ** counts[0] * ahead[1] ** counts[1]
    if not ranks:
        return {0: hands}
    faces = [(score, s.weight, s.explodes) for s in die.stretches for score in s.scores]
    dice = sum(counts)
    if dice - ranks.start < ranks.stop:
        sign, ranks = 1, range(dice - ranks.stop, dice - ranks.start)
    else:
        sign = -1
        faces.reverse()
    # Scores are measured from the end where dealing starts, which keeps early polynomials short.
    origin = min(sign * score for score, _, _ in faces)
    width = bytes_for(hands)

    finished = 0
    partial = {counts: 1}  # by the dice of each kind still to deal
    for score, weight, kind in faces:
        shift = (sign * score - origin) * width * 8
        ahead[kind] -= weight
        following: defaultdict[tuple[int, int], int] = defaultdict(int)
        for left, sums in partial.items():
            rank = dice - sum(left)
            first_kept = max(rank, ranks.start)
            finishing = (weight + ahead[kind]) ** left[kind]
            for shown in range(min(left[kind] + 1, ranks.stop - rank)):
                ways = comb(left[kind], shown) * weight**shown
                finishing -= ways * ahead[kind] ** (left[kind] - shown)
                after = (left[0], left[1] - shown) if kind else (left[0] - shown, left[1])
                following[after] += sums * ways << shift * max(0, rank + shown - first_kept)
            if finishing := finishing * ahead[not kind] ** left[not kind]:
                finished += sums * finishing << shift * (ranks.stop - first_kept)
        partial = following
    sums_by_distance = by_total(unpack(finished, width), origin * len(ranks))
    return {sign * total: weight for total, weight in sums_by_distance.items()}
