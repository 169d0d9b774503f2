"""Parsing plain dice notation.

roll    = sum [comparison]
sum     = product {("+" | "-") product}
product = signed {("*" | "x" | "/") signed}
signed  = {"+" | "-"} term {"[" text "]"}
term    = number | pool | "(" sum ")" | group | function "(" sum {"," sum} ")"
pool    = [number | "(" sum ")"] "d" (number | "%" | "f" | "(" sum ")") {modifier}
group   = ("{" sum {"," sum} "}" | "(" sum "," sum {"," sum} ")") {selection} [comparison]
"""

from functools import lru_cache

from msgspec.structs import replace

from tirada.dice import comparisons, rolling
from tirada.dice.limits import MAX_DEPTH, MAX_DICE, MAX_SIDES, check_dice
from tirada.dice.modifiers import comparison, selection, with_modifiers
from tirada.dice.result import FUDGE, Kind
from tirada.dice.source import GivenDice
from tirada.dice.tokens import END, Tokens
from tirada.dice.tree import (
    FUNCTIONS,
    Brackets,
    Call,
    Chain,
    Expression,
    Group,
    Labelled,
    Negation,
    Node,
    Pool,
    RolledPool,
    Selection,
    kept_ranks,
)
from tirada.language import Refusal

_ADDING = {"+": "+", "-": "−"}
_MULTIPLYING = {"*": "×", "x": "×", "/": "/"}
_EXTREMES = {"max": Selection("kh", 1), "min": Selection("kl", 1)}
_NAMED_SIDES = {"%": 100, "f": FUDGE}


@lru_cache(maxsize=256)  # a roll is read, and then rolled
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
    all_count = 0 < len(counts) == len(parser.pools) or (isinstance(root, Group) and root.success)
    return Expression(root, Kind.COUNT if all_count else Kind.SUM, target)


def _constant(node: Node) -> int:
    return rolling.roll(Expression(node, Kind.SUM), GivenDice(())).total


class _Parser(Tokens):
    __slots__ = ("compares_one_die", "depth", "dice", "is_exact", "pools")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.depth = 0
        self.dice = 0
        self.is_exact = False  # a division keeps its fraction, for a function to round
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
            operator = _MULTIPLYING[self.take()]
            rest.append(("÷" if operator == "/" and self.is_exact else operator, self.signed()))
            if operator == "/" and rest[-1][1] == 0:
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
        else:
            node = self.enclosed() if number is None else number
        while self.next[:1] == "[":
            if self.next == "[":
                raise self.refusal("dice.unclosed")
            node = Labelled(node, self.label())
        return Negation(node) if negative else node

    def enclosed(self) -> Node:
        word, pools = self.next, len(self.pools)
        if word == "{":
            return self.group(self.items("}"))
        if word == "(":
            first, *more = items = self.items(")")
            if more:
                return self.group(items)
            if self.next != "d":
                return Brackets(first)
            if len(self.pools) > pools:
                return RolledPool(Brackets(first), self.die_of_a_rolled_pool())
            return self.pool(_constant(first))
        if word in (*FUNCTIONS, *_EXTREMES) and self.peek(1) == "(":
            return self.call()
        raise self.refusal("dice.unfinished" if word == END else "dice.term_expected")

    def items(self, closing: str) -> tuple[Node, ...]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refusal("dice.too_deep", most=MAX_DEPTH)
        opening, items = self.index, list[Node]()
        while not items or self.next == ",":
            self.take()
            items.append(self.sum())
        if self.next == END:
            raise self.refusal("dice.unclosed", opening)
        if self.next != closing:
            raise self.refusal("dice.leftover")
        self.take()
        self.depth -= 1
        return tuple(items)

    def call(self) -> Node:
        start, name, was_exact = self.index, self.take(), self.is_exact
        self.is_exact = was_exact or name in ("floor", "ceil", "round")
        items, self.is_exact = self.items(")"), was_exact
        if (name in _EXTREMES) != (len(items) > 1):
            raise self.refusal(f"dice.{'several' if name in _EXTREMES else 'one'}_expected", start)
        return Group(items, (_EXTREMES[name],), name=name) if items[1:] else Call(name, items[0])

    def group(self, items: tuple[Node, ...]) -> Node:
        """A comparison counts its rolls, unless only one is kept."""
        start, selections = self.index, tuple(iter(lambda: selection(self), None))
        is_one = len(kept_ranks(selections, len(items))) == 1
        group = Group(items, selections, None if is_one and items[1:] else comparison(self))
        if len(items) == 1 and (selections or group.success):
            raise self.refusal("dice.group_of_one", start)
        ranks = range(len(items))
        for each in selections:
            if each.count > len(ranks):
                counts = {"count": each.count, "dice": len(ranks)}
                raise Refusal("dice.too_few_to_select", pool=str(group), **counts)
            ranks = each.apply(ranks)
        return group

    def pool(self, count: int) -> Pool:
        if count < 0:
            raise Refusal("dice.negative_count")
        self.take()
        self.dice += count
        check_dice(self.dice)
        pool = with_modifiers(Pool(count, self.sides()), self)
        self.pools.append(pool)
        if pool.success and not (pool.failure or self.depth):
            self.compares_one_die |= comparisons.is_one_die(pool)
        return pool

    def die_of_a_rolled_pool(self) -> Pool:
        """It is checked as the largest pool there can be. Its comparison always counts dice."""
        self.take()
        self.dice += 1
        die = replace(with_modifiers(Pool(MAX_DICE, self.sides()), self), count=1)
        if comparisons.is_beyond_faces(die):
            raise Refusal("dice.comparison_not_last", pool=str(die))
        self.pools.append(replace(die, success=None))
        return die

    def sides(self) -> int:
        if self.next in _NAMED_SIDES:
            return _NAMED_SIDES[self.take()]
        if self.next == "(":
            start, pools, (inner, *more) = self.index, len(self.pools), self.items(")")
            if more or len(self.pools) > pools:
                raise self.refusal("dice.sides_expected", start)
            sides: int | None = _constant(inner)
        else:
            sides = self.number()
        if sides is None and self.next.isalpha():  # a word that starts with a "d"
            raise self.refusal("dice.term_expected", self.index - 1)
        if sides is None:
            raise self.refusal("dice.sides_expected")
        if not 1 <= sides <= MAX_SIDES:
            raise Refusal("dice.no_such_die", most=MAX_SIDES)
        return sides
