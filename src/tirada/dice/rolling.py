"""Rolling a parsed expression."""

from math import floor

from msgspec.structs import replace

from tirada.dice.limits import check_dice
from tirada.dice.result import Die, Mark, Outcome, Roll
from tirada.dice.source import Dice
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
    Number,
    Pool,
    kept_ranks,
    operate,
)
from tirada.language import Refusal

_MOST_SPELLED_OUT = 12  # in the working, a bigger pool stands as its subtotal


def roll(
    expression: Expression, dice: Dice, *, difficulty: int | None = None, label: str | None = None
) -> Roll:
    goal, throw = expression.goal(difficulty), _Throw(dice)
    value, working = throw.evaluate(expression.root, bound=False)
    total = floor(value)
    outcome = None
    if goal:
        outcome = Outcome.SUCCESS if goal.holds(total) else Outcome.FAILURE
    return Roll(
        expression.kind,
        tuple(throw.hand),
        total,
        goal.face if goal else None,
        outcome,
        label,
        formula=str(expression.root),
        working=working,
        comparison=goal.comparison if goal else ">=",
    )


def throw_pool(pool: Pool, dice: Dice) -> tuple[list[int], list[tuple[int, list[int]]]]:
    """Every face that was rolled, and for each die its value and the places of its faces."""
    throw = _Throw(dice)
    faces = throw.draw(pool.count, pool.sides)
    return faces, throw.settle(pool, faces)


class _Throw:
    """The dice of one roll, which all come out of one budget."""

    __slots__ = ("dice", "drawn", "hand")

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.drawn = 0
        self.hand: list[Die] = []

    def evaluate(self, node: Node, bound: bool) -> tuple[Number, str]:
        """A node's value and working. `bound`: an operator beside it binds tighter than +."""
        if isinstance(node, int):
            return node, str(node)
        if isinstance(node, Pool):
            terms = self.terms(node)
            return sum(terms), _working(terms, bound)
        if isinstance(node, Chain):
            value, working = self.evaluate(node.first, bound=node.rest[0][0] in "×/÷")
            for operator, operand in node.rest:
                right, text = self.evaluate(operand, bound=operator != "+")
                value = operate(value, operator, right)
                if operator == "+" and text[0] == "−" and isinstance(operand, Pool):
                    operator, text = "−", text[1:]
                working += f" {operator} {text}"
            return value, working
        if isinstance(node, Brackets):
            value, working = self.evaluate(node.inner, bound=False)
            return value, f"({working})"
        if isinstance(node, Negation):
            value, working = self.evaluate(node.operand, bound=True)
            return -value, f"−{working}"
        if isinstance(node, Labelled):
            value, working = self.evaluate(node.inner, bound=True)
            return value, f"{working}[{node.label}]"
        if isinstance(node, Call):
            value, working = self.evaluate(node.operand, bound=False)
            return FUNCTIONS[node.name](value), f"{node.name}({working})"
        if isinstance(node, Group):
            return self.group(node)
        if (count := floor(self.evaluate(node.count, bound=False)[0])) < 0:
            raise Refusal("dice.negative_count")
        return self.evaluate(replace(node.die, count=count), bound)

    def group(self, group: Group) -> tuple[Number, str]:
        ends, values, workings = [len(self.hand)], [], []
        for item in group.items:
            value, working = self.evaluate(item, bound=False)
            ends.append(len(self.hand))
            values.append(value)
            workings.append(working)
        ranked = sorted(range(len(values)), key=lambda index: -values[index])
        kept = [ranked[rank] for rank in kept_ranks(group.selections, len(values))]
        for index in set(ranked).difference(kept):
            for place in range(ends[index], ends[index + 1]):
                self.hand[place] = replace(self.hand[place], mark=Mark.DROPPED)
        return sum(group.score(values[index]) for index in kept), group.spelt(workings)

    def draw(self, count: int, sides: int) -> list[int]:
        self.drawn += count
        check_dice(self.drawn)
        return self.dice.draw(count, sides)

    def terms(self, pool: Pool) -> list[int]:
        """Rolls a pool into the hand, and gives the numbers that add up to its value."""
        sides = pool.sides
        faces = self.draw(pool.count, sides)
        if pool == Pool(pool.count, sides):
            counted = Mark.COUNTED
            self.hand += [Die(face, sides, counted) for face in faces]
            return faces

        dice = self.settle(pool, faces)
        if pool.selections:
            ranked = sorted(dice, key=lambda die: -die[0])
            kept = (ranked[rank] for rank in pool.kept_ranks(len(ranked)))
            dice = sorted(kept, key=lambda die: die[1])
        marks, scores = [Mark.DROPPED] * len(faces), [pool.score(value) for value, _ in dice]
        for score, (_, places) in zip(scores, dice, strict=True):
            mark = Mark.AGAINST if score else Mark.IDLE
            for place in places:
                marks[place] = Mark.COUNTED if score > 0 or not pool.success else mark
        self.hand += [
            Die(face, sides, marks[index], index >= pool.count) for index, face in enumerate(faces)
        ]
        if not pool.success:
            return scores
        return [scores.count(1), -against] if (against := scores.count(-1)) else [scores.count(1)]

    def settle(self, pool: Pool, faces: list[int]) -> list[tuple[int, list[int]]]:
        """Appends rerolls and explosions to the faces. Gives each die's value, and its faces."""
        rerolled, exploding = pool.matching(pool.reroll), pool.matching(pool.explode)
        dice: dict[int, tuple[int, list[int]]] = {}
        second_tries = set()
        sources: dict[int, int] = {}  # of an explosion: the die that it came from
        for index, face in enumerate(faces):  # reaches the appended faces too
            source = sources.get(index)
            if face in rerolled and index not in second_tries:
                if pool.reroll_once:
                    second_tries.add(len(faces))
                if source is not None:
                    sources[len(faces)] = source
                faces += self.draw(1, pool.sides)
                continue
            own = source if pool.compounds and source is not None else index
            value, places = dice.get(own, (0, []))
            value += pool.clamped(face) - (pool.penetrates and source is not None)
            dice[own] = value, [*places, index]
            if face in exploding:
                sources[len(faces)] = own
                faces += self.draw(1, pool.sides)
        return list(dice.values())


def _working(terms: list[int], bound: bool) -> str:
    if not 0 < len(terms) <= _MOST_SPELLED_OUT:
        terms = [sum(terms)]
    text = " + ".join(map(str, terms))
    if "-" in text:
        text = text.replace("+ -", "− ").replace("-", "−")
    return f"({text})" if bound and not text.isdigit() else text
