"""Exact odds of a roll."""

from dataclasses import dataclass
from fractions import Fraction

from tirada.dice.result import Band, Kind, Outcome

NEGLIGIBLE = Fraction(1, 10**9)
"""The most that cutting one endless pool may leave out."""


@dataclass(frozen=True, slots=True)
class Odds:
    """`outcomes` are disjoint. `totals` includes the hands that fumble or botch.

    Where dice explode without end the distribution is cut, and `omitted` is the probability
    that `totals` leaves out.
    """

    kind: Kind
    totals: dict[int, Fraction]
    outcomes: dict[Outcome, Fraction]
    difficulty: int | None = None
    omitted: Fraction = Fraction(0)
    comparison: str = ">="  # as in a `Roll`
    bands: tuple[tuple[Band, Fraction], ...] = ()
