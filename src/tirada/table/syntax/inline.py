"""Finding the `[[rolls]]` in a post. Those in code, or after a backslash, are only text."""

import re
from collections.abc import Callable
from itertools import count

HIDDEN = "…"
"""Stands for a roll's words where they would give a statistic away."""

_PIECES = re.compile(
    r"```(?s:.)*?(?:```|\Z)|`[^`\n]*+`|\\.|\[\[(?=[^][\n]*[^][\s])((?:[^][\n]|\[[^][\n]*+])++)]]"
)


def rolls_in(text: str) -> list[str]:
    return [each[1].strip() for each in _PIECES.finditer(text) if each[1]] if "[[" in text else []


def with_rolls(text: str, change: Callable[[int, str], str]) -> str:
    """With each roll, brackets and all, replaced by what is made of its place and its words."""
    places = count()
    return _PIECES.sub(lambda it: change(next(places), it[1].strip()) if it[1] else it[0], text)
