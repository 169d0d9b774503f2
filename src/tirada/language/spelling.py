"""Comparing what people type, where letter case, accents and extra spaces never matter."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

_SHORT = 200
# It ends before an ASCII character if there is one near, since nothing composes across that.
_PIECE = re.compile(rf".{{1,{_SHORT}}}[^\0-\x7f]{{0,50}}", re.DOTALL)


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """A piece at a time, since sorting a pile of accents takes the square of its height."""
    if len(text) <= _SHORT:
        return unicodedata.normalize(form, text)
    if unicodedata.is_normalized(form, text):
        return text
    return "".join([unicodedata.normalize(form, piece) for piece in _PIECE.findall(text)])


def fold(text: str) -> str:
    if not text.isascii():
        letters = normalized("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(text.casefold().split())


def nearest(
    typed: str, known: Iterable[str], most: int = 3, cutoff: float = 0.65
) -> tuple[str, ...]:
    """The known spellings that the typed one may have meant, best first."""
    spellings = {fold(spelling): spelling for spelling in known}
    folded = fold(typed[:80])
    begun = [key for key in spellings if len(folded) > 1 and key.startswith(folded)]
    close = get_close_matches(folded, spellings, most, cutoff)
    return tuple(spellings[key] for key in dict.fromkeys(close[:1] + begun + close))[:most]
