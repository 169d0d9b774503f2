"""Dice notation that a game of d10s may read as its own roll, and not as plain dice."""

from dataclasses import dataclass

from tirada.dice import notation, tree
from tirada.dice.tree import Condition
from tirada.table.cards.attempt import Pool


@dataclass(frozen=True, slots=True)
class D10s:
    """A sum of d10s and numbers, in whatever order."""

    added: tuple[tree.Pool, ...]
    subtracted: int  # dice
    numbers: tuple[int, ...]
    target: Condition | None

    @property
    def count(self) -> int:
        return sum(each.count for each in self.added) - self.subtracted

    @property
    def is_bare(self) -> bool:
        """No die is subtracted, rerolled, exploded, kept or counted."""
        return not self.subtracted and all(each == tree.Pool(each.count, 10) for each in self.added)


def as_d10s(pool: Pool) -> D10s | None:
    """None for traits, and for a roll with a product or any other die."""
    if pool.notation is None:
        return None
    parsed = notation.parse(pool.notation)
    added, subtracted, numbers = [], 0, []
    for sign, term in tree.signed_terms(parsed.root):
        if isinstance(term, int):
            numbers.append(sign * term)
        elif not isinstance(term, tree.Pool) or term.sides != 10:
            return None
        elif sign > 0:
            added.append(term)
        else:
            subtracted += term.count
    return D10s(tuple(added), subtracted, tuple(numbers), parsed.target)


def with_modifier(text: str, modifier: int) -> str:
    return f"{text}{modifier:+}" if modifier else text
