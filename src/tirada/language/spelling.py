"""Comparing what people type, where letter case, accents and extra spaces never matter."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches


def fold(text: str) -> str:
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(text.casefold().split())


def nearest(typed: str, known: Iterable[str], most: int = 3) -> tuple[str, ...]:
    """The known spellings that the typed one may have meant, best first."""
    spellings = {fold(spelling): spelling for spelling in known}
    folded = fold(typed[:80])
    begun = [key for key in spellings if len(folded) > 1 and key.startswith(folded)]
    close = get_close_matches(folded, spellings, most, 0.65)
    return tuple(spellings[key] for key in dict.fromkeys(close[:1] + begun + close))[:most]
