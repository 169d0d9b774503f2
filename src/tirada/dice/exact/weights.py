"""Distributions as integer weights, and arithmetic on them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from tirada.dice.exact.polynomials import product
from tirada.dice.exact.workload import packing_pays
from tirada.dice.tree import operate


@dataclass(frozen=True, slots=True)
class Weights:
    """Each total's chance is its weight over `hands`.

    Where explosions were cut, the weights add up to less. Each hand left out is then known to
    come to at least `clearance` more than the lowest total: minus infinity if nothing is known.
    """

    by_total: dict[int, int]
    hands: int
    clearance: float = inf


def by_total(polynomial: Iterable[int], lowest: int) -> dict[int, int]:
    return {total: weight for total, weight in enumerate(polynomial, lowest) if weight}


def as_polynomial(weights: dict[int, int]) -> list[int]:
    return [weights.get(total, 0) for total in range(min(weights), max(weights) + 1)]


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


def add(left: dict[int, int], right: dict[int, int], hands: int) -> dict[int, int]:
    lowest, highest = operate(min(left), "+", min(right)), operate(max(left), "+", max(right))
    if packing_pays(len(left) * len(right), highest - lowest + 1, hands.bit_length()):
        return by_total(product(as_polynomial(left), as_polynomial(right)), lowest)
    return _pair_by_pair(left, "+", right)


def _pair_by_pair(left: dict[int, int], operator: str, right: dict[int, int]) -> dict[int, int]:
    totals: defaultdict[int, int] = defaultdict(int)
    for left_total, left_weight in left.items():
        for right_total, right_weight in right.items():
            totals[operate(left_total, operator, right_total)] += left_weight * right_weight
    return dict(totals)


def _unknown_if_cut(weights: Weights) -> float:
    return inf if weights.clearance == inf else -inf
