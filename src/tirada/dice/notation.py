"""Parsing plain dice notation.

roll    = sum [comparison]
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = {"+" | "-"} (number | pool | "(" sum ")")
pool    = [number] "d" (number | "%" | "f") {modifier}
"""

from tirada.dice import comparisons
from tirada.dice.limits import MAX_DEPTH, MAX_SIDES, check_dice
from tirada.dice.modifiers import comparison, with_modifiers
from tirada.dice.result import FUDGE, Kind
from tirada.dice.tokens import END, Tokens
from tirada.dice.tree import Brackets, Chain, Expression, Negation, Node, Pool
from tirada.language import Refusal

_ADDING = {"+": "+", "-": "−"}
_MULTIPLYING = {"*": "×", "/": "/"}
_NAMED_SIDES = {"%": 100, "f": FUDGE}


def parse(text: str) -> Expression:
    """The whole text as a dice expression. Refusals count positions from 1."""
    parser = _Parser(text)
    if parser.next == END:
        raise Refusal("dice.empty")
    root, target = parser.sum(), comparison(parser)
    if parser.next != END:
        raise parser.refusal("dice.leftover")
    counts = [each for each in parser.pools if each.success]
    if len(counts) == 1 and counts[0] is comparisons.last_term(root):
        if comparisons.is_with_total(text, root, parser.pools):
            return Expression(comparisons.without_comparison(root), Kind.SUM, counts[0].success)
    elif len(counts) == 1 and parser.compares_one_die:
        raise Refusal("dice.comparison_not_last", pool=str(counts[0]))
    for pool in filter(comparisons.is_beyond_faces, counts):
        raise Refusal("dice.comparison_not_last", pool=str(pool))
    all_count = counts and len(counts) == len(parser.pools)
    return Expression(root, Kind.COUNT if all_count else Kind.SUM, target)


class _Parser(Tokens):
    __slots__ = ("compares_one_die", "depth", "dice", "pools")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.depth = 0
        self.dice = 0
        self.pools: list[Pool] = []
        self.compares_one_die = False  # outside brackets, which would say that it is counted

    def sum(self) -> Node:
        first = self.product()
        rest = []
        while self.next in _ADDING:
            rest.append((_ADDING[self.take()], self.product()))
        return Chain(first, tuple(rest)) if rest else first

    def product(self) -> Node:
        first = self.signed()
        rest = []
        while self.next in _MULTIPLYING:
            rest.append((_MULTIPLYING[self.take()], self.signed()))
            if rest[-1] == ("/", 0):
                raise Refusal("dice.division_by_zero")
        return Chain(first, tuple(rest)) if rest else first

    def signed(self) -> Node:
        negative = False
        while self.next in _ADDING:
            negative ^= self.take() == "-"
        number = self.number()
        node: Node
        if self.next == "d":
            node = self.pool(1 if number is None else number)
        elif number is not None:
            node = number
        elif self.next == "(":
            node = self.brackets()
        elif self.next == END:
            raise self.refusal("dice.unfinished")
        else:
            raise self.refusal("dice.term_expected")
        return Negation(node) if negative else node

    def brackets(self) -> Brackets:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refusal("dice.too_deep", most=MAX_DEPTH)
        opening = self.index
        self.take()
        inner = self.sum()
        if self.next == END:
            raise self.refusal("dice.unclosed", opening)
        if self.next != ")":
            raise self.refusal("dice.leftover")
        self.take()
        self.depth -= 1
        return Brackets(inner)

    def pool(self, count: int) -> Pool:
        self.take()
        self.dice += count
        check_dice(self.dice)
        pool = with_modifiers(Pool(count, self.sides()), self)
        self.pools.append(pool)
        if pool.success and not (pool.failure or self.depth):
            self.compares_one_die |= comparisons.is_one_die(pool)
        return pool

    def sides(self) -> int:
        if self.next in _NAMED_SIDES:
            return _NAMED_SIDES[self.take()]
        sides = self.number()
        if sides is None and self.next.isalpha():  # a word that starts with a "d"
            raise self.refusal("dice.term_expected", self.index - 1)
        if sides is None:
            raise self.refusal("dice.sides_expected")
        if not 1 <= sides <= MAX_SIDES:
            raise Refusal("dice.no_such_die", most=MAX_SIDES)
        return sides
