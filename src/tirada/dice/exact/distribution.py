"""The exact odds of plain dice."""

from fractions import Fraction
from math import floor

from msgspec.structs import replace

from tirada.dice.exact.pool_weights import pool_weights
from tirada.dice.exact.weights import Weights, combine, grouped, mapped, mixed, negate
from tirada.dice.exact.workload import check_workload
from tirada.dice.odds import Odds
from tirada.dice.result import Outcome
from tirada.dice.tree import (
    FUNCTIONS,
    Brackets,
    Call,
    Expression,
    Group,
    Labelled,
    Negation,
    Node,
    Pool,
    RolledPool,
)
from tirada.language import Refusal


def odds(expression: Expression, *, difficulty: int | None = None) -> Odds:
    """Refuses at once what would take too long.

    The hands that a cut leaves out count towards an outcome when they all are known to have it.
    Otherwise the outcomes, like the totals, fall short of 1 by `omitted`.
    """
    goal = expression.goal(difficulty)
    check_workload(expression.root)
    weights = _weights(expression.root)
    by_total, hands = weights.by_total, weights.hands
    totals = {int(total): Fraction(by_total[total], hands) for total in sorted(by_total)}
    omitted = Fraction(hands - sum(by_total.values()), hands)
    if goal is None:
        return Odds(expression.kind, totals, {}, None, omitted)
    met = Fraction(sum(weight for total, weight in by_total.items() if goal.holds(total)), hands)
    outcomes = {Outcome.SUCCESS: met, Outcome.FAILURE: 1 - omitted - met}
    least_omitted = min(by_total) + weights.clearance
    if goal.comparison == ">=" and least_omitted >= goal.face:
        outcomes[Outcome.SUCCESS] += omitted
    elif least_omitted > goal.face:
        outcomes[Outcome.FAILURE] += omitted
    return Odds(expression.kind, totals, outcomes, goal.face, omitted, goal.comparison)


def _weights(node: Node) -> Weights:
    if isinstance(node, int):
        return Weights({node: 1}, 1)
    if isinstance(node, Pool):
        return pool_weights(node)
    if isinstance(node, Brackets | Labelled):
        return _weights(node.inner)
    if isinstance(node, Negation):
        return negate(_weights(node.operand))
    if isinstance(node, Call):
        return mapped(_weights(node.operand), FUNCTIONS[node.name])
    if isinstance(node, Group):
        return grouped(node, list(map(_weights, node.items)))
    if isinstance(node, RolledPool):
        counts = mapped(_weights(node.count), floor)
        if min(counts.by_total) < 0:
            raise Refusal("dice.negative_count")
        pools = {n: pool_weights(replace(node.die, count=n)) for n in counts.by_total}
        return mixed(counts, pools)
    weights = _weights(node.first)
    for operator, operand in node.rest:
        weights = combine(weights, operator, _weights(operand))
    return weights
