"""The limits of one roll. Past any of them the answer is a refusal that names it."""

from fractions import Fraction
from typing import TypeVar

from tirada.language import Refusal

N = TypeVar("N", bound=int | Fraction)

MAX_LENGTH = 500
MAX_DEPTH = 20
MAX_DICE = 1000
MAX_ROLLS = 20  # in one line
MAX_SIDES = 1_000_000
MAX_NUMBER = 10**15  # browsers still hold every integer exactly at this size


def check_dice(count: int) -> None:
    if count > MAX_DICE:
        raise Refusal("dice.too_many", most=MAX_DICE)


def check_number(number: N) -> N:
    if not -MAX_NUMBER <= number <= MAX_NUMBER:
        raise Refusal("dice.too_large", most=MAX_NUMBER)
    return number
