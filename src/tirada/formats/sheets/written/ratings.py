"""The value beside a trait's name: a number, a row of dots, a level's name, or `5/3`."""

import re
from collections.abc import Iterable, Mapping

from tirada.language import Refusal

_FULL_ROUND, _EMPTY_ROUND = "●•⬤◉⚫⏺🔴🌕⦿∙", "○◯◦⚪〇🌑❍"
_FULL_OTHER, _EMPTY_OTHER = "■◼▪⬛☑☒◆♦★⭐", "□◻▫⬜☐◇♢☆"
_FULL = frozenset(_FULL_ROUND + _FULL_OTHER + "xX*@")
_SHAPES = _FULL_ROUND + _EMPTY_ROUND, _FULL_OTHER + _EMPTY_OTHER
_DOTS = "|".join(
    (
        *(f"[{shape}](?: ?[{shape}])*" for shape in _SHAPES),
        r"(?<![^\W_])(?:[xXoO]{2,}|[xX][xXoO0]+)(?![^\W_])",
        r"[*@]+[oO0]*(?![^\W_])",
    )
)
_NUMBER = r"(?:(?<!-)-|\+)?[0-9]+(?:\.00?(?![0-9]))?"


def pattern(levels: Iterable[str] = ()) -> re.Pattern[str]:
    """With those names for a skill's levels, in lower case."""
    level = rf"(?<![^\W_])(?ai:{'|'.join(levels) or '(?!)'})(?![^\W_])"
    return re.compile(
        rf"(?:(?:(?P<dots>{_DOTS})|(?P<level>{level}))"
        r"(?: *(?:[(\[=] *)?(?P<tally>[0-9]+)(?: ?[)\]])?)?"
        rf"|(?P<number>{_NUMBER})(?: ?/ ?(?P<second>[0-9]+)| ?(?P<drawn>(?![•*] +\w)(?:{_DOTS})))?)"
        rf"(?:(?: *(?P<bracket>[(\[])|[ \-–—]{{0,4}})(?P<named>{level})(?(bracket)[)\]]))?"
    )


RATING = pattern()


def numbers(rating: re.Match[str], levels: Mapping[str, int]) -> tuple[int, int | None]:
    """Its value, and what follows its slash. Two ways of giving it side by side have to agree."""
    readings = {_count(dots) for dots in rating.group("dots", "drawn") if dots}
    readings |= {_integer(digits) for digits in rating.group("number", "tally") if digits}
    readings |= {levels[name.lower()] for name in rating.group("level", "named") if name}
    if len(readings) > 1:
        raise Refusal("sheet_file.ambiguous")
    return readings.pop(), _integer(rating["second"]) if rating["second"] else None


def _integer(digits: str) -> int:
    if len(digits) > 9:
        raise Refusal("sheet_file.not_a_number")
    return int(digits.partition(".")[0])


def _count(dots: str) -> int:
    filled = [dot in _FULL for dot in dots.replace(" ", "")]
    # Some people type `ooo` for three dots, and others for none.
    if filled != sorted(filled, reverse=True) or (dots.isascii() and not any(filled)):
        raise Refusal("sheet_file.ambiguous")
    return sum(filled)
