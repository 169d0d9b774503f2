"""Distributions as integer weights, and arithmetic on them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import inf, lcm, prod
from typing import TypeAlias

from tirada.dice.exact.polynomials import product
from tirada.dice.exact.workload import packing_pays
from tirada.dice.tree import Group, Number, kept_ranks, operate

ByTotal: TypeAlias = dict[Number, int]


@dataclass(frozen=True, slots=True)
class Weights:
    """Each total's chance is its weight over `hands`.

    Where explosions were cut, the weights add up to less. Each hand left out is then known to
    come to at least `clearance` more than the lowest total: minus infinity if nothing is known.
    """

    by_total: ByTotal
    hands: int
    clearance: float = inf


def by_total(polynomial: Iterable[int], lowest: int) -> ByTotal:
    return {total: weight for total, weight in enumerate(polynomial, lowest) if weight}


def as_polynomial(weights: ByTotal) -> list[int]:
    return [weights.get(total, 0) for total in range(int(min(weights)), int(max(weights)) + 1)]


def negate(weights: Weights) -> Weights:
    mirrored = {-total: weight for total, weight in weights.by_total.items()}
    return Weights(mirrored, weights.hands, _unknown_if_cut(weights))


def combine(left: Weights, operator: str, right: Weights) -> Weights:
    if operator == "−":
        return combine(left, "+", negate(right))
    hands = left.hands * right.hands
    if operator != "+":
        totals = _pair_by_pair(left.by_total, operator, right.by_total)
        return Weights(totals, hands, min(_unknown_if_cut(left), _unknown_if_cut(right)))
    totals = add(left.by_total, right.by_total, hands)
    return Weights(totals, hands, min(left.clearance, right.clearance))


def mapped(weights: Weights, function: Callable[[Number], Number]) -> Weights:
    totals: defaultdict[Number, int] = defaultdict(int)
    for total, weight in weights.by_total.items():
        totals[function(total)] += weight
    return Weights(dict(totals), weights.hands, _unknown_if_cut(weights))


def mixed(chooser: Weights, outcomes: dict[Number, Weights]) -> Weights:
    """One of those, by the total that the chooser comes to."""
    common = lcm(*(each.hands for each in outcomes.values()))
    totals: defaultdict[Number, int] = defaultdict(int)
    for chosen, ways in chooser.by_total.items():
        scale = ways * common // outcomes[chosen].hands
        for total, weight in outcomes[chosen].by_total.items():
            totals[total] += weight * scale
    clearance = min(map(_unknown_if_cut, (chooser, *outcomes.values())))
    return Weights(dict(totals), chooser.hands * common, clearance)


def grouped(group: Group, items: Sequence[Weights]) -> Weights:
    """Keeps in hand only the values, from the nearer end, that may yet be among those kept."""
    ranks = kept_ranks(group.selections, len(items))
    if len(ranks) == len(items):
        total = Weights({0: 1}, 1)
        for each in items:
            total = combine(total, "+", mapped(each, group.score) if group.success else each)
        return total
    from_top = ranks.stop <= len(items) - ranks.start
    if not from_top:
        ranks = range(len(items) - ranks.stop, len(items) - ranks.start)
    held: dict[tuple[Number, ...], int] = {(): 1}
    for each in items:
        following: defaultdict[tuple[Number, ...], int] = defaultdict(int)
        for values, ways in held.items():
            for value, weight in each.by_total.items():
                best = sorted((*values, value), reverse=from_top)[: ranks.stop]
                following[tuple(best)] += ways * weight
        held = following
    totals: defaultdict[Number, int] = defaultdict(int)
    for values, ways in held.items():
        totals[sum(map(group.score, values[ranks.start :]))] += ways
    hands = prod(each.hands for each in items)
    return Weights(dict(totals), hands, min(map(_unknown_if_cut, items)))


def add(left: ByTotal, right: ByTotal, hands: int) -> ByTotal:
    lowest, highest = operate(min(left), "+", min(right)), operate(max(left), "+", max(right))
    span, pairs = int(highest - lowest) + 1, len(left) * len(right)
    is_whole = all(isinstance(total, int) for total in (*left, *right))
    if is_whole and packing_pays(pairs, span, hands.bit_length()):
        return by_total(product(as_polynomial(left), as_polynomial(right)), int(lowest))
    return _pair_by_pair(left, "+", right)


def _pair_by_pair(left: ByTotal, operator: str, right: ByTotal) -> ByTotal:
    totals: defaultdict[Number, int] = defaultdict(int)
    for left_total, left_weight in left.items():
        for right_total, right_weight in right.items():
            totals[operate(left_total, operator, right_total)] += left_weight * right_weight
    return dict(totals)


def _unknown_if_cut(weights: Weights) -> float:
    return inf if weights.clearance == inf else -inf
