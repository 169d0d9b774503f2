"""Estimating the work of exact odds before any of it is done.

Work is counted in steps of about a tenth of a microsecond. Python multiplies big integers in
digits of 30 bits, about a hundred pairs of digits to a step.
"""

from dataclasses import dataclass, replace
from functools import reduce
from math import comb, log2

from msgspec import structs

from tirada.dice.exact.weighted_die import WeightedDie
from tirada.dice.limits import MAX_NUMBER, check_dice
from tirada.dice.tree import (
    Brackets,
    Call,
    Group,
    Labelled,
    Negation,
    Node,
    Pool,
    RolledPool,
    kept_ranks,
)
from tirada.language import Refusal

BUDGET = 25_000_000

_MAX_BITS = 14_000  # Python does not print an integer of more than 4,300 figures
_KARATSUBA_DIGITS = 70
_STEPS_FOR_FRACTIONS = 60
_STEPS_TO_STORE = 20  # more than the time it takes, so that the budget bounds memory too
_STEPS_TO_REPORT = 150  # likewise for the size of the answer


@dataclass(frozen=True, slots=True)
class _Shape:
    """Bounds on a distribution: its totals, how many there are, and the size of its weights."""

    lowest: int
    highest: int
    size: int
    bits: float
    is_whole: bool = True


def check_workload(root: Node, share: float = 1) -> None:
    """`share` is how much of the budget it may take."""
    estimate = _Estimate(BUDGET * share)
    shape = estimate.node(root)
    digits = _digits(shape.bits)
    estimate.spend(shape.size * (_STEPS_TO_REPORT + 5 * digits + digits**2 / 10))
    if shape.bits > _MAX_BITS:
        raise Refusal("dice.odds.too_much_work")


def packing_pays(pairs: int, span: int, bits: float) -> bool:
    """Whether two distributions add faster as packed polynomials than pair by pair."""
    return _packed_steps(span, bits) < _pair_steps(pairs, bits)


def _digits(bits: float) -> float:
    return bits / 30 + 1


def _multiplying(digits: float, by: float) -> float:
    short, long = sorted((digits, by))
    if short > _KARATSUBA_DIGITS:
        short = _KARATSUBA_DIGITS * (short / _KARATSUBA_DIGITS) ** 0.585
    return long * (short + 2) / 100


def _pair_steps(pairs: int, bits: float) -> float:
    return pairs * (3 + _multiplying(_digits(bits / 2), _digits(bits / 2)))


def _packed_steps(span: int, bits: float) -> float:
    half = span * _digits(bits) / 2
    return span * _STEPS_TO_STORE + 1.5 * _multiplying(half, half)


class _Estimate:
    """Follows the steps that computing the odds would take, on bounds instead of weights."""

    def __init__(self, budget: float) -> None:
        self.budget = budget
        self.steps = 0.0

    def spend(self, steps: float) -> None:
        self.steps += steps
        if self.steps > self.budget:
            raise Refusal("dice.odds.too_much_work")

    def stored(self, shape: _Shape) -> _Shape:
        self.spend(shape.size * (_STEPS_TO_STORE + _digits(shape.bits)))
        return shape

    def node(self, node: Node) -> _Shape:
        if isinstance(node, int):
            return _Shape(node, node, 1, 0)
        if isinstance(node, Pool):
            return self.pool(node)
        if isinstance(node, Brackets | Labelled):
            return self.node(node.inner)
        if isinstance(node, Negation):
            return self.negate(self.node(node.operand))
        if isinstance(node, Call):
            return self.call(node.name, self.node(node.operand))
        if isinstance(node, Group):
            return self.group(node, list(map(self.node, node.items)))
        if isinstance(node, RolledPool):
            return self.rolled_pool(self.node(node.count), node.die)
        shape = self.node(node.first)
        for operator, operand in node.rest:
            right = self.node(operand)
            if operator in "×/÷":
                shape = self.scale(shape, operator, right)
            else:
                shape = self.add(shape, right if operator == "+" else self.negate(right))
        return shape

    def call(self, name: str, shape: _Shape) -> _Shape:
        self.spend(shape.size * _STEPS_FOR_FRACTIONS * (not shape.is_whole))
        if name == "abs":
            return self.stored(replace(shape, lowest=0, highest=max(-shape.lowest, shape.highest)))
        size = min(shape.size, shape.highest - shape.lowest + 1)
        return self.stored(replace(shape, size=size, is_whole=True))

    def group(self, group: Group, items: list[_Shape]) -> _Shape:
        ranks = kept_ranks(group.selections, len(items))
        if len(ranks) == len(items):
            counted = (_Shape(0, 1, 2, it.bits) if group.success else it for it in items)
            return reduce(self.add, counted)
        lowest, highest = min(it.lowest for it in items), max(it.highest for it in items)
        is_whole, depth = (
            all(it.is_whole for it in items),
            min(ranks.stop, len(items) - ranks.start),
        )
        values = min(sum(it.size for it in items), highest - lowest + 1 if is_whole else BUDGET)
        held, bits = 1, sum(it.bits for it in items)
        for each in items:
            pairs = held * each.size
            steps = (8 + depth) * (1 if is_whole else _STEPS_FOR_FRACTIONS)
            self.spend(_pair_steps(pairs, bits) + pairs * steps)
            held = min(pairs, comb(values + depth, depth))
            self.stored(_Shape(0, 0, held * (depth + 1), bits))
        if group.success:
            return _Shape(0, len(ranks), len(ranks) + 1, bits)
        lowest, highest = lowest * len(ranks), highest * len(ranks)
        size = min(held, highest - lowest + 1) if is_whole else held
        return _Shape(lowest, highest, size, bits, is_whole)

    def rolled_pool(self, count: _Shape, die: Pool) -> _Shape:
        check_dice(count.highest)
        sizes = range(max(0, count.lowest), max(0, count.highest) + 1)
        pools = [self.pool(structs.replace(die, count=each)) for each in sizes]
        lowest, highest = min(it.lowest for it in pools), max(it.highest for it in pools)
        terms, bits = sum(it.size for it in pools), count.bits + max(it.bits for it in pools)
        self.spend(_pair_steps(terms, bits))
        return self.stored(_Shape(lowest, highest, min(terms, highest - lowest + 1), bits))

    def negate(self, shape: _Shape) -> _Shape:
        return self.stored(replace(shape, lowest=-shape.highest, highest=-shape.lowest))

    def add(self, left: _Shape, right: _Shape) -> _Shape:
        lowest, highest = left.lowest + right.lowest, left.highest + right.highest
        pairs, span, bits = left.size * right.size, highest - lowest + 1, left.bits + right.bits
        if not (left.is_whole and right.is_whole):
            self.spend(_pair_steps(pairs, bits) + pairs * _STEPS_FOR_FRACTIONS)
            return self.stored(_Shape(lowest, highest, pairs, bits, is_whole=False))
        self.spend(min(_pair_steps(pairs, bits), _packed_steps(min(span, BUDGET**2), bits)))
        return self.stored(_Shape(lowest, highest, min(pairs, span), bits))

    def scale(self, left: _Shape, operator: str, right: _Shape) -> _Shape:
        ends, factors = (left.lowest, left.highest), (right.lowest, right.highest)
        if operator == "×":
            corners = [end * factor for end in ends for factor in factors]
        else:
            divisors = [d for d in (*factors, -1, 1) if d and right.lowest <= d <= right.highest]
            corners = [end // divisor for end in ends for divisor in divisors] or [0]
        lowest, highest = min(corners), max(corners)
        pairs, bits = left.size * right.size, left.bits + right.bits
        self.spend(_pair_steps(pairs, bits))
        if operator != "÷" and left.is_whole and right.is_whole:
            return self.stored(_Shape(lowest, highest, min(pairs, highest - lowest + 1), bits))
        self.spend(pairs * _STEPS_FOR_FRACTIONS)
        if operator == "÷" and not right.is_whole:  # by a fraction, which may be tiny
            lowest, highest = -MAX_NUMBER, MAX_NUMBER
        return self.stored(_Shape(lowest, highest + 1, pairs, bits, is_whole=False))

    def pool(self, pool: Pool) -> _Shape:
        die = WeightedDie(pool)
        self.spend(die.steps * _STEPS_TO_STORE)
        cut = die.explosions_to_follow(pool.count)
        if pool.selections:
            return self.kept(pool, die, cut)
        settled = self.summed(die, pool.count, explodes=False)
        if not cut:
            return settled
        parts = [self.summed(die, explosions, explodes=True) for explosions in range(cut + 1)]
        lowest, highest = min(0, parts[-1].lowest), max(0, parts[-1].highest)
        terms = sum(part.size for part in parts)
        self.spend(_pair_steps(terms, parts[-1].bits))
        added = _Shape(lowest, highest, min(terms, highest - lowest + 1), parts[-1].bits)
        return self.add(added, settled)

    def summed(self, die: WeightedDie, count: int, explodes: bool) -> _Shape:
        span = die.span(explodes)
        lowest, highest = span[0] * count, span[-1] * count
        shape = _Shape(lowest, highest, highest - lowest + 1, count * log2(die.weight))
        self.spend(200 + 3 * len(span))
        return self.stored(shape)

    def kept(self, pool: Pool, die: WeightedDie, cut: int) -> _Shape:
        faces = sum(len(stretch.scores) for stretch in die.stretches)
        least = min(stretch.scores[0] for stretch in die.stretches)
        most = max(stretch.scores[-1] for stretch in die.stretches)
        bits = (pool.count + cut) * log2(die.weight)
        heaviest = max(stretch.weight for stretch in die.stretches)
        for explosions in range(cut + 1):
            dice = pool.count + explosions
            ranks = pool.kept_ranks(dice)
            depth = min(ranks.stop, dice - ranks.start) if ranks else 0
            states = min(depth, pool.count + 1) * min(depth, explosions + 1)
            digits = _digits(dice * log2(die.weight))
            whole = (len(ranks) * (most - least) + 1) * digits
            ways = _digits(min(dice, depth * log2(dice + 1)) / 2 + depth * log2(heaviest) / 3)
            dealing = 10 + _multiplying(digits, digits) + _multiplying(whole / 5, ways + 4)
            finishing = 20 + _multiplying(whole / 4, digits) + whole / 30
            self.spend(faces * (10 + states * ((depth + 1) / 2 * dealing + finishing)))
            self.stored(_Shape(0, 0, len(ranks) * (most - least) + 1, bits))
            self.spend(states * whole / 2)  # the memory of the polynomials in hand
        fewest, kept = len(pool.kept_ranks(pool.count)), len(pool.kept_ranks(pool.count + cut))
        lowest, highest = min(least * fewest, least * kept), max(most * fewest, most * kept)
        return _Shape(lowest, highest, highest - lowest + 1, bits)
