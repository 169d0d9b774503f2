"""A line cut into its cells, columns or sentences, each name together with its value."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tirada.formats.sheets.written.labels import LEADER, Labels

_PIECE = re.compile(
    r"((?:\([^()]{0,80}\)|\[[^\[\]]{0,80}\]|(?! {2}| [·/] \D)[^,;|\t])*) *([,;|\t·/]?) *"
)
_FULL_STOP = re.compile(r"(?<=[^\s.])\. +(?=[^\W\d_])")
_MOST_SENTENCES = 30
_NEAR = 80  # how far a label and its value can reach


class Piece(NamedTuple):
    text: str
    after_comma: bool = False  # it may go on about the same thing as the piece before


def pieces_of(line: str, labels: Labels) -> list[Piece]:
    pieces: list[Piece] = []
    after_gap = after_comma = False
    for match in _PIECE.finditer(line):
        if text := match[1].strip():
            if pieces and _continues(pieces[-1].text, text, after_gap, labels):
                pieces[-1] = Piece(f"{pieces[-1].text} {text}", pieces[-1].after_comma)
            else:
                pieces.append(Piece(text, after_comma))
        after_gap, after_comma = not text, match[2] == ","
    return [piece for piece in _sentences(pieces, labels) if piece.text.strip(LEADER)]


def _continues(before: str, text: str, after_gap: bool, labels: Labels) -> bool:
    if not text[0].isalpha() or labels.is_rating(text):
        return True
    if labels.is_worded(before):
        return not after_gap and not labels.is_field(text) and not labels.is_unkept(text)
    return labels.begins_a_name(before + labels.label(text))


def _sentences(pieces: list[Piece], labels: Labels) -> Iterator[Piece]:
    """A full stop ends `Dones: Garra. Rabia 4`, but not a short form in a label."""
    is_past_a_label = False
    for text, after_comma in pieces:
        start = 0
        for stop in islice(_FULL_STOP.finditer(text), _MOST_SENTENCES):
            sentence, following = text[start : stop.start()], text[stop.end() :][:_NEAR]
            if (
                (is_past_a_label or ":" in sentence)
                and labels.starts_an_entry(following)
                and not labels.begins_a_name(sentence + labels.label(following))
            ):
                yield Piece(sentence, after_comma and not start)
                start = stop.end()
        yield Piece(text[start:], after_comma and not start)
        is_past_a_label |= ":" in text
