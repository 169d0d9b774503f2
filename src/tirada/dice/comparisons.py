"""Whether a comparison after some dice counts them, or is with the total."""

from collections.abc import Sequence

from msgspec.structs import replace

from tirada.dice.tree import Brackets, Chain, Negation, Node, Pool
from tirada.language import Refusal


def is_with_total(text: str, root: Node, pools: Sequence[Pool]) -> bool:
    """For a roll that ends in its only pool with a comparison. Refuses what could be either."""
    *others, last = pools
    assert last.success is not None
    if last.failure:
        return False
    if is_beyond_faces(last):
        return True
    if is_one_die(last) and all(each.sides != last.sides for each in others):
        return True
    if root is last:
        return False
    total = f"({without_comparison(root)}){last.success.comparison}{last.success.face}"
    count = str(_with_last(root, Brackets(last)))
    raise Refusal("dice.total_or_count", total=total, count=count).offering(text, total, count)


def is_beyond_faces(pool: Pool) -> bool:
    return pool.success is not None and pool.success.face not in pool.values


def is_one_die(pool: Pool) -> bool:
    return (pool.compounds or not pool.explode) and len(pool.kept_ranks(pool.count)) == 1


def last_term(node: Node) -> Node:
    if isinstance(node, Chain):
        return last_term(node.rest[-1][1])
    return last_term(node.operand) if isinstance(node, Negation) else node


def without_comparison(root: Node) -> Node:
    last = last_term(root)
    assert isinstance(last, Pool)
    return _with_last(root, replace(last, success=None))


def _with_last(node: Node, last: Node) -> Node:
    if isinstance(node, Chain):
        *earlier, (operator, operand) = node.rest
        return Chain(node.first, (*earlier, (operator, _with_last(operand, last))))
    return Negation(_with_last(node.operand, last)) if isinstance(node, Negation) else last
