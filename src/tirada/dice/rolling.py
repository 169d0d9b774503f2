"""Rolling a parsed expression."""

from tirada.dice.limits import check_dice
from tirada.dice.result import Die, Mark, Outcome, Roll
from tirada.dice.source import Dice
from tirada.dice.tree import Brackets, Chain, Expression, Node, Pool, operate

_MOST_SPELLED_OUT = 12  # in the working, a bigger pool stands as its subtotal


def roll(
    expression: Expression, dice: Dice, *, difficulty: int | None = None, label: str | None = None
) -> Roll:
    goal, throw = expression.goal(difficulty), _Throw(dice)
    total, working = throw.evaluate(expression.root, bound=False)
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


class _Throw:
    """The dice of one roll, which all come out of one budget."""

    __slots__ = ("dice", "drawn", "hand")

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.drawn = 0
        self.hand: list[Die] = []

    def evaluate(self, node: Node, bound: bool) -> tuple[int, str]:
        """A node's value and working. `bound`: an operator beside it binds tighter than +."""
        if isinstance(node, int):
            return node, str(node)
        if isinstance(node, Pool):
            terms = self.terms(node)
            return sum(terms), _working(terms, bound)
        if isinstance(node, Chain):
            value, working = self.evaluate(node.first, bound=node.rest[0][0] in "×/")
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
        value, working = self.evaluate(node.operand, bound=True)
        return -value, f"−{working}"

    def draw(self, count: int, sides: int) -> list[int]:
        self.drawn += count
        check_dice(self.drawn)
        return self.dice.draw(count, sides)

    def terms(self, pool: Pool) -> list[int]:
        """Rolls a pool into the hand, and gives the numbers that add up to its value."""
        sides = pool.sides
        faces = self.draw(pool.count, sides)
        if not (pool.reroll or pool.explode or pool.selections or pool.success):
            counted = Mark.COUNTED
            self.hand += [Die(face, sides, counted) for face in faces]
            return faces
        kept = self.settle(pool, faces)
        if pool.selections:
            ranked = sorted(kept, key=lambda index: -faces[index])
            kept = sorted(ranked[rank] for rank in pool.kept_ranks(len(ranked)))
        marks = [Mark.DROPPED] * len(faces)
        successes, failures = pool.matching(pool.success), pool.matching(pool.failure)
        for index in kept:
            score = (faces[index] in successes) - (faces[index] in failures) if pool.success else 1
            marks[index] = Mark.COUNTED if score > 0 else Mark.AGAINST if score else Mark.IDLE
        self.hand += [
            Die(face, sides, marks[index], index >= pool.count) for index, face in enumerate(faces)
        ]
        if not pool.success:
            return [faces[index] for index in kept]
        against = marks.count(Mark.AGAINST)
        return [marks.count(Mark.COUNTED), -against] if against else [marks.count(Mark.COUNTED)]

    def settle(self, pool: Pool, faces: list[int]) -> list[int]:
        """Appends rerolls and explosions to the faces, and gives the indexes that stand."""
        rerolled, exploding = pool.matching(pool.reroll), pool.matching(pool.explode)
        standing = []
        second_tries = set()
        for index, face in enumerate(faces):  # reaches the appended faces too
            if face in rerolled and index not in second_tries:
                if pool.reroll_once:
                    second_tries.add(len(faces))
                faces += self.draw(1, pool.sides)
                continue
            standing.append(index)
            if face in exploding:
                faces += self.draw(1, pool.sides)
        return standing


def _working(terms: list[int], bound: bool) -> str:
    if not 0 < len(terms) <= _MOST_SPELLED_OUT:
        terms = [sum(terms)]
    text = " + ".join(map(str, terms))
    if "-" in text:
        text = text.replace("+ -", "− ").replace("-", "−")
    return f"({text})" if bound and not text.isdigit() else text
