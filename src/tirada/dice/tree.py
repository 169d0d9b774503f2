"""Plain dice notation once it is parsed. `str()` of a node is its normal spelling."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import TypeAlias

import msgspec

from tirada.dice.limits import MAX_NUMBER, check_number
from tirada.dice.result import FUDGE, Kind
from tirada.language import Refusal

Number: TypeAlias = int | Fraction
"""Only inside `floor`, `ceil` and `round` is it ever a fraction."""

FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "abs": lambda number: max(number, -number),
    "floor": floor,
    "ceil": ceil,
    "round": lambda number: floor(number + Fraction(1, 2)),
}


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FUDGE else range(1, sides + 1)


class Condition(msgspec.Struct, frozen=True):
    """The faces that a modifier applies to, or the totals that succeed."""

    comparison: str  # ">=", "<=" or "="
    face: int

    def among(self, faces: range) -> range:
        start = faces.start if self.comparison == "<=" else max(faces.start, self.face)
        stop = faces.stop if self.comparison == ">=" else min(faces.stop, self.face + 1)
        return range(start, stop)

    def holds(self, number: Number) -> bool:
        if self.comparison == "=":
            return number == self.face
        return number >= self.face if self.comparison == ">=" else number <= self.face

    def __str__(self) -> str:
        bare = self.comparison == "=" and self.face >= 0
        return str(self.face) if bare else f"{self.comparison}{self.face}"


class Selection(msgspec.Struct, frozen=True):
    """Keep or drop the highest or the lowest dice."""

    rule: str  # "kh", "kl", "dh" or "dl"
    count: int

    def apply(self, ranks: range) -> range:
        """What remains of those ranks, where rank 0 is the highest die."""
        from_bottom = max(0, len(ranks) - self.count)
        match self.rule:
            case "kh":
                return ranks[: self.count]
            case "dh":
                return ranks[self.count :]
            case "kl":
                return ranks[from_bottom:]
            case _:
                return ranks[:from_bottom]


def kept_ranks(selections: tuple[Selection, ...], count: int) -> range:
    ranks = range(count)
    for selection in selections:
        ranks = selection.apply(ranks)
    return ranks


class Pool(msgspec.Struct, frozen=True):
    """Dice of one size, with their modifiers in the order that they apply."""

    count: int
    sides: int
    reroll: Condition | None = None
    reroll_once: bool = False
    explode: Condition | None = None
    selections: tuple[Selection, ...] = ()
    success: Condition | None = None
    failure: Condition | None = None
    compounds: bool = False  # an explosion adds to its die, and is no new one
    penetrates: bool = False  # each explosion counts one less
    least: int | None = None  # a face below it counts as it
    most: int | None = None

    @property
    def values(self) -> range:
        """What one die can come to."""
        faces = faces_of(self.sides)
        if self.compounds:
            return range(faces.start, MAX_NUMBER)
        return range(self.clamped(faces[0]), self.clamped(faces[-1]) + 1)

    def clamped(self, face: int) -> int:
        if self.least is not None and face < self.least:
            return self.least
        return self.most if self.most is not None and face > self.most else face

    def score(self, value: int) -> int:
        """What a die that is kept adds to the total."""
        if self.success is None:
            return value
        return self.success.holds(value) - bool(self.failure and self.failure.holds(value))

    def matching(self, condition: Condition | None) -> range:
        return range(0) if condition is None else condition.among(faces_of(self.sides))

    def kept_ranks(self, dice: int) -> range:
        """Which of that many dice are kept, where rank 0 is the highest."""
        return kept_ranks(self.selections, dice)

    def __str__(self) -> str:
        text = f"{self.count}d{'F' if self.sides == FUDGE else self.sides}"
        if self.least is not None:
            text += f"min{self.least}"
        if self.most is not None:
            text += f"max{self.most}"
        if self.reroll:
            text += f"{'ro' if self.reroll_once else 'rr'}{self.reroll}"
        if self.explode:
            usual = self.explode == Condition("=", faces_of(self.sides)[-1])
            # A comparison straight after a bare "!" would be read as its trigger.
            bare = usual and (self.selections or not self.success)
            mark = "!" + "!" * self.compounds + "p" * self.penetrates
            text += mark if bare else f"{mark}{self.explode}"
        for selection in self.selections:
            text += f"{selection.rule}{selection.count}"
        if self.success:
            text += f"{self.success.comparison}{self.success.face}"
        if self.failure:
            text += f"f{self.failure}"
        return text


class Negation(msgspec.Struct, frozen=True):
    operand: Node

    def __str__(self) -> str:
        return f"−{self.operand}"


class Brackets(msgspec.Struct, frozen=True):
    inner: Node

    def __str__(self) -> str:
        return f"({self.inner})"


class Chain(msgspec.Struct, frozen=True):
    """Operations of one precedence, applied from the left."""

    first: Node
    rest: tuple[tuple[str, Node], ...]  # each operator is one of + − × / and the exact ÷

    def __str__(self) -> str:
        return str(self.first) + "".join([f" {sign} {node}" for sign, node in self.rest])


class RolledPool(msgspec.Struct, frozen=True):
    """As many dice as another roll comes to: `(1d4)d6`."""

    count: Brackets
    die: Pool

    def __str__(self) -> str:
        return f"{self.count}{str(self.die)[1:]}"


class Group(msgspec.Struct, frozen=True):
    """Whole rolls that are kept, dropped or counted as dice are. `max` and `min` are groups."""

    items: tuple[Node, ...]
    selections: tuple[Selection, ...] = ()
    success: Condition | None = None
    name: str = ""

    def score(self, value: Number) -> Number:
        return int(self.success.holds(value)) if self.success else value

    def spelt(self, items: list[str]) -> str:
        if self.name:
            return f"{self.name}({', '.join(items)})"
        kept = "".join(f"{each.rule}{each.count}" for each in self.selections)
        counted = f"{self.success.comparison}{self.success.face}" if self.success else ""
        return f"{{{', '.join(items)}}}{kept}{counted}"

    def __str__(self) -> str:
        return self.spelt(list(map(str, self.items)))


class Call(msgspec.Struct, frozen=True):
    name: str  # one of `FUNCTIONS`
    operand: Node

    def __str__(self) -> str:
        return f"{self.name}({self.operand})"


class Labelled(msgspec.Struct, frozen=True):
    inner: Node
    label: str

    def __str__(self) -> str:
        return f"{self.inner}[{self.label}]"


Node: TypeAlias = int | Pool | Negation | Brackets | Chain | RolledPool | Group | Call | Labelled


class Expression(msgspec.Struct, frozen=True):
    root: Node
    kind: Kind  # a count when all of its pools count dice
    target: Condition | None = None  # what its total is compared with

    def __str__(self) -> str:
        target = self.target
        return f"({self.root}){target.comparison}{target.face}" if target else str(self.root)

    def goal(self, difficulty: int | None) -> Condition | None:
        """What the total must meet to succeed."""
        if difficulty is None:
            return self.target
        if self.target:
            raise Refusal("dice.two_targets")
        return Condition(">=", difficulty)


def signed_terms(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    """What is added (1) and subtracted (−1), through any brackets. A product is one term."""
    if isinstance(node, Brackets | Labelled):
        return signed_terms(node.inner, sign)
    if isinstance(node, Negation):
        return signed_terms(node.operand, -sign)
    if not isinstance(node, Chain) or node.rest[0][0] in "×/÷":
        return [(sign, node)]
    terms = signed_terms(node.first, sign)
    for operator, operand in node.rest:
        terms += signed_terms(operand, sign if operator == "+" else -sign)
    return terms


def operate(left: Number, operator: str, right: Number) -> Number:
    if operator == "+":
        return check_number(left + right)
    if operator == "−":
        return check_number(left - right)
    if operator == "×":
        return check_number(left * right)
    if right == 0:
        raise Refusal("dice.division_by_zero")
    if operator == "/":
        return left // right
    quotient = Fraction(left, right)
    check_number(quotient.denominator)
    return check_number(quotient)
