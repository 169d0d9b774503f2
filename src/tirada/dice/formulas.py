"""The formulas of a game's file: the arithmetic of dice notation, with names and comparisons.

either   = both {"or" both}
both     = compared {"and" compared}
compared = sum [("=" | "!=" | "<" | "<=" | ">" | ">=") sum]
sum      = product {("+" | "-") product}
product  = signed {("*" | "/") signed}
signed   = {"+" | "-"} (number | name | "(" either ")" | function "(" either {"," either} ")"
           | reading "(" pool [("=" | "<=" | ">=") sum] ["," sum] ")")

What holds is 1, and what does not is 0. A formula is compiled to functions, and never to code.
It works out a roll from numbers, and the odds from columns of them.
"""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from math import floor
from typing import TypeAlias, cast

from tirada.dice.columns import Column, applied, checked, chosen, combined
from tirada.dice.limits import MAX_DEPTH, check_number
from tirada.dice.readings import READINGS, Reading
from tirada.dice.tokens import END, Tokens
from tirada.dice.tree import FUNCTIONS, Condition, Number
from tirada.language import Refusal

Values: TypeAlias = Mapping[str, int]
_Evaluate: TypeAlias = Callable[[Mapping[str, Column]], Column]
_Operation: TypeAlias = Callable[[Number, Number], Number]

_TOKEN = re.compile(r"[0-9]+|[a-z][a-z0-9_]*|[<>!=]=|\S")
_COMPARISONS: dict[str, _Operation] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ADDING: dict[str, _Operation] = {"+": operator.add, "-": operator.sub}
_MULTIPLYING: dict[str, _Operation] = {"*": operator.mul, "/": operator.floordiv}
_EXTREMES: dict[str, _Operation] = {"max": max, "min": min}
RESERVED = frozenset(("and", "or", "if", "all", *FUNCTIONS, *_EXTREMES, *READINGS))


@dataclass(frozen=True, slots=True)
class Read:
    """A reading in a formula, which finds its result among its values under that `key`."""

    key: str
    function: str
    pool: str
    comparison: str
    bound: _Evaluate
    kept: _Evaluate
    names: frozenset[str]  # that its bound and its number use

    @property
    def is_a_question(self) -> bool:
        """It only chooses between the branches of an `if`, so its dice did not count."""
        return self.key.startswith("?")

    def settled(self, values: Values) -> Reading:
        among = Condition(self.comparison, _one_of(self.bound, values)) if self.comparison else None
        return Reading(self.function, self.pool, among, max(0, _one_of(self.kept, values)))


@dataclass(frozen=True, slots=True)
class Formula:
    evaluate: _Evaluate
    names: frozenset[str]
    reads: tuple[Read, ...]
    size: int

    def __call__(self, values: Values) -> int:
        return _one_of(self.evaluate, values)


def first_that_holds(conditions: Sequence[Formula], values: Mapping[str, Column]) -> Column:
    """Its place, or one past the last."""
    first: Column = len(conditions)
    undecided = []
    for place, each in enumerate(conditions):
        if isinstance(holds := each.evaluate(values), list):
            undecided.append((place, holds))
        elif holds:
            first = place
            break
    for place, holds in reversed(undecided):
        first = chosen(holds, place, first)
    return first


def _one_of(evaluate: _Evaluate, values: Values) -> int:
    return floor(cast(Number, evaluate(values)))


def parse(text: str) -> Formula:
    parser = _Parser(text)
    evaluate = parser.either()
    if parser.next != END:
        raise parser.refusal("formula.leftover")
    return Formula(evaluate, frozenset(parser.names), tuple(parser.reads), parser.index)


class _Parser(Tokens):
    __slots__ = ("depth", "is_exact", "is_question", "names", "reads", "text")

    def __init__(self, text: str) -> None:
        super().__init__(text, _TOKEN)
        self.text = text
        self.names: list[str] = []
        self.reads: list[Read] = []
        self.depth = 0
        self.is_exact = self.is_question = False

    def either(self) -> _Evaluate:
        return self._joined("or", lambda: self._joined("and", self.compared))

    def _joined(self, word: str, read: Callable[[], _Evaluate]) -> _Evaluate:
        parts = [read()]
        while self.next == word and self.take():
            parts.append(read())
        settles, join = (True, operator.or_) if word == "or" else (False, operator.and_)

        def evaluate(values: Mapping[str, Column]) -> Column:
            holds: Column = not settles
            for each in parts:
                if (holds := combined(join, holds, applied(bool, each(values)))) is settles:
                    break
            return holds

        return evaluate if parts[1:] else parts[0]

    def compared(self) -> _Evaluate:
        left = self.sum()
        if self.next not in _COMPARISONS:
            return left
        holds, right = _COMPARISONS[self.take()], self.sum()
        return lambda it: combined(holds, left(it), right(it))

    def sum(self) -> _Evaluate:
        return self._chain(_ADDING, self.product)

    def product(self) -> _Evaluate:
        return self._chain(_MULTIPLYING, self.signed)

    def _chain(self, operations: dict[str, _Operation], read: Callable[[], _Evaluate]) -> _Evaluate:
        first, rest = read(), []
        while (sign := self.next) in operations and self.take():
            operation = partial(_exactly, sign) if self.is_exact else operations[sign]
            rest.append((operation, read()))

        def evaluate(values: Mapping[str, Column]) -> Column:
            value = first(values)
            try:
                for operation, operand in rest:
                    value = checked(combined(operation, value, operand(values)))
            except ZeroDivisionError:
                raise Refusal("dice.division_by_zero") from None
            return value

        return evaluate if rest else first

    def signed(self) -> _Evaluate:
        negative = False
        while self.next in ("+", "-"):
            negative ^= self.take() == "-"
        term = self.term()
        return (lambda it: applied(operator.neg, term(it))) if negative else term

    def term(self) -> _Evaluate:
        start, word = self.index, self.next
        if (number := self.number()) is not None:
            return lambda _: number
        if word == "(":
            return self._arguments(start, 1, 1)[0]
        if not "a" <= word[:1] <= "z":
            raise self.refusal("formula.unfinished" if word == END else "formula.term_expected")
        self.take()
        if self.next != "(":
            self.names.append(word)
            return operator.itemgetter(word)
        if word in READINGS:
            return self._reading(start, word)
        if word == "if":
            return _either_way(*self._arguments(start, 3, 3, asks_first=True))
        if word in _EXTREMES:
            pick, among = partial(combined, _EXTREMES[word]), self._arguments(start, 2, 20)
            return lambda it: reduce(pick, [each(it) for each in among])
        if word not in FUNCTIONS:
            raise self.refusal("formula.no_function", start)
        was_exact, self.is_exact = self.is_exact, self.is_exact or word != "abs"
        [operand], self.is_exact = self._arguments(start, 1, 1), was_exact
        return lambda it: applied(FUNCTIONS[word], operand(it))

    def _open(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refusal("dice.too_deep", most=MAX_DEPTH)
        self.take()

    def _close(self, start: int) -> None:
        if self.next != ")":
            raise self.refusal("dice.unclosed", start) if not self.next else self._leftover()
        self.take()
        self.depth -= 1

    def _leftover(self) -> Refusal:
        return self.refusal("formula.leftover")

    def _arguments(
        self, start: int, least: int, most: int, asks_first: bool = False
    ) -> list[_Evaluate]:
        self._open()
        was_question, self.is_question = self.is_question, self.is_question or asks_first
        found, self.is_question = [self.either()], was_question
        while self.next == "," and self.take():
            found.append(self.either())
        self._close(start)
        if not least <= len(found) <= most:
            raise self.refusal("formula.arguments", start, least=str(least))
        return found

    def _reading(self, start: int, function: str) -> _Evaluate:
        self._open()
        if not "a" <= self.next[:1] <= "z":
            raise self.refusal("formula.pool_expected")
        pool, names, reads = self.take(), len(self.names), len(self.reads)
        if self.next in ("<", ">", "!=", "=="):
            raise self.refusal("formula.inclusive")
        comparison = self.take() if self.next in ("=", "<=", ">=") else ""
        bound = self.sum() if comparison else _one
        is_counted = function in ("highest", "lowest") and self.next == "," and self.take()
        kept = self.sum() if is_counted else _one
        self._close(start)
        if len(self.reads) > reads:
            raise self.refusal("formula.reading_in_reading", start)
        typed = "".join(self.text[self.position(start) - 1 : self.position() - 1].lower().split())
        key, used = "?" * self.is_question + typed, frozenset(self.names[names:])
        self.reads.append(Read(key, function, pool, comparison, bound, kept, used))
        return operator.itemgetter(key)


def _either_way(question: _Evaluate, then: _Evaluate, otherwise: _Evaluate) -> _Evaluate:
    def evaluate(values: Mapping[str, Column]) -> Column:
        if isinstance(answer := question(values), list):
            return chosen(answer, then(values), otherwise(values))
        return then(values) if answer else otherwise(values)

    return evaluate


def _exactly(sign: str, left: Number, right: Number) -> Number:
    """Inside `floor`, `ceil` and `round`, a division keeps its fraction."""
    value = Fraction(left, right) if sign == "/" else (_ADDING | _MULTIPLYING)[sign](left, right)
    check_number(value.denominator)
    return value


def _one(_: object) -> int:
    return 1
