"""A roll's label: the text in brackets or after `#`, and what in it is more than text."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from tirada.language import Refusal
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.drafting.view import View
from tirada.table.rolls.reading.roll_options import (
    DIFFICULTY,
    OPERATORS,
    grade_names,
    next_option,
    option_names,
    options_of,
    read_options,
)
from tirada.table.syntax.words import QUOTED, Vocabulary, Words, keywords
from tirada.table.system.game import game_of, sheets_of

_MARKS = re.compile(rf"[()#{{}}]|\[[^][]*]|{QUOTED}")
_TAKES_BRACKETS = re.compile(
    r"(?:\b(?:max|min|abs|floor|ceil|round) ?|(?<![^\W\d])[dx] ?)\Z", re.IGNORECASE
)
_BETWEEN_PARTS = re.compile(rf"{QUOTED}|([,;()\[\]#¡!]|\s[-–—](?=\s+[^\W\d])|\Z)")
_MODIFIER = re.compile(
    r"((?:[-+−–]\s*(?:[0-9]*d[0-9]+|[0-9]+)\s*)+)(?:dados?|dice|die)?\.?", re.IGNORECASE
)
_SPENDING = "con|gasto|gastando|uso|usando|with|spend|spending|using"
_LEAD_IN = "tirada de|tirada para|para|el|la|mi|roll for|for|to|my"


class Sense(Enum):
    TEXT = auto()
    OPTION = auto()
    COST = auto()  # an option that spends something
    MODIFIER = auto()
    UNCLEAR = auto()  # text that runs into an option


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a label between commas."""

    start: int
    text: str
    sense: Sense
    instead: str = ""  # how the roll itself would spell what is more than text
    left: str = ""  # what would then stay in the label


def label_spans(text: str) -> list[tuple[int, int]]:
    """Where each label starts and ends, with its marks. Brackets of arithmetic are none."""
    spans, depth, opened = list[tuple[int, int]](), 0, 0
    for mark in _MARKS.finditer(text):
        if mark[0] == "#" and depth == 0:
            return [*spans, (mark.start(), len(text))]
        if mark[0] in "({":
            opened = mark.start() if depth == 0 else opened
            depth += 1
        elif mark[0] in ")}" and depth:
            depth -= 1
            before = text[:opened].rstrip()
            is_term = before.endswith(OPERATORS) or _TAKES_BRACKETS.search(before[-7:])
            if before and not (depth or is_term or text[opened] == "{"):
                spans.append((opened, mark.end()))
    if depth:
        raise Refusal("attempt.unclosed", position=opened + 1)
    return spans


def parts_of(view: View, text: str, start: int, end: int, plain: bool) -> list[Part]:
    parts = []
    for cut in _BETWEEN_PARTS.finditer(text, start, end):
        if cut[1] is not None:
            piece = text[start : cut.start()]
            if stripped := piece.strip():
                place = start + piece.index(stripped)
                parts.append(Part(place, stripped, *_sense(view, stripped, plain)))
            start = cut.end()
    return parts


def _sense(view: View, text: str, plain: bool) -> tuple[Sense, str, str]:
    rules, words = None if plain else game_of(view).rolls, Words(text)
    if modifier := _MODIFIER.fullmatch(text):
        return Sense.MODIFIER, modifier[1].strip(), ""
    if rules and words.take("+") and words.match(sheets_of(view).traits(view)) and words.done:
        return Sense.MODIFIER, f" {text}", ""
    words.at = 0
    key = next_option(words, option_names(rules))
    if key is None and words.take(_SPENDING):  # `gasto voluntad`
        while words.take(f"{_SPENDING}|un|1|punto|de|a|point|of"):
            pass
        sense, instead, _ = _sense(view, words.rest(), plain)
        if sense is Sense.COST:
            return sense, instead, ""
    if key is None or any(each.classifies for each in options_of(rules) if each.key == key):
        return _text(view, words)
    try:
        read = read_options(view, Words(text), Attempt(Pool(notation="")), plain)
    except Refusal:
        # What starts as an option and goes wrong is for the roll's reader to refuse.
        has_number = words.peek().isdigit() and key != "against"
        if has_number or (key == "dif" and words.peek(-1) != "vs"):
            return Sense.OPTION, text, ""
        option = words.since(0)
        if key == "specialty" and words.take(":|en|in"):
            return Sense.UNCLEAR, option, words.rest()
        return _text(view, words)
    if read.rival and read.rival.character is None and view.characters():
        return _text(view, words)
    spends = any(each.spends for each in options_of(rules) if each.key in read.options)
    return Sense.COST if spends else Sense.OPTION, text, ""


def _text(view: View, words: Words) -> tuple[Sense, str, str]:
    """Mere text, unless it holds a difficulty, as `sigilo dif 8` does."""
    for first in range(1, len(words.tokens)):
        words.at = first
        if words.match(keywords(DIFFICULTY.removesuffix("|vs"))):
            words.take(".|:|=")
            if words.integer() is not None or (
                game_of(view).rolls and words.match(grade_names(view)) is not None
            ):
                option = words.since(first)
                return Sense.UNCLEAR, option, " ".join(words.text.replace(option, "").split())
    return Sense.TEXT, "", ""


def is_about(label: str | None, subjects: Vocabulary[str]) -> str | None:
    """The subject that a part of the label starts with, as `daño de la espada` does."""
    for part in re.split(r"[,;]", label or ""):
        words = Words(part)
        while words.take(_LEAD_IN):
            pass
        if subject := words.match(subjects):
            return subject
    return None


def mentions(label: str | None, subjects: Vocabulary[str]) -> str | None:
    """The first subject anywhere in the label, as in `evitar el daño`."""
    words = Words(label or "")
    for first in range(len(words.tokens)):
        words.at = first
        if subject := words.match(subjects):
            return subject
    return None
