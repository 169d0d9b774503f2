"""The exact odds of plain dice."""

from fractions import Fraction

from tirada.dice.odds import Odds
from tirada.dice.pool_weights import pool_weights
from tirada.dice.result import Outcome
from tirada.dice.tree import Brackets, Expression, Negation, Node, Pool
from tirada.dice.weights import Weights, combine, negate
from tirada.dice.workload import check_workload


def odds(expression: Expression, *, difficulty: int | None = None) -> Odds:
    """Refuses at once what would take too long.

    The hands that a cut leaves out count as successes when they all are known to be. Otherwise
    the outcomes, like the totals, fall short of 1 by `omitted`.
    """
    check_workload(expression.root)
    weights = _weights(expression.root)
    by_total, hands = weights.by_total, weights.hands
    listed = sum(by_total.values())
    outcomes = {}
    if difficulty is not None:
        failing = sum(weight for total, weight in by_total.items() if total < difficulty)
        decided = hands if min(by_total) + weights.clearance >= difficulty else listed
        outcomes = {
            Outcome.SUCCESS: Fraction(decided - failing, hands),
            Outcome.FAILURE: Fraction(failing, hands),
        }
    totals = {total: Fraction(by_total[total], hands) for total in sorted(by_total)}
    return Odds(expression.kind, totals, outcomes, difficulty, Fraction(hands - listed, hands))


def _weights(node: Node) -> Weights:
    if isinstance(node, int):
        return Weights({node: 1}, 1)
    if isinstance(node, Pool):
        return pool_weights(node)
    if isinstance(node, Brackets):
        return _weights(node.inner)
    if isinstance(node, Negation):
        return negate(_weights(node.operand))
    weights = _weights(node.first)
    for operator, operand in node.rest:
        weights = combine(weights, operator, _weights(operand))
    return weights
