"""A page's text as it is typed, with the GM's passages between lines of `:::`."""

import re
from collections.abc import Iterable

from tirada.table.model.pages import PageText, Passage

Part = str | Passage
"""An open line, or a whole passage."""

_FENCE = re.compile(
    r":{3,}(?:[ \t]*(gm|dm|dj|m[aá]ster|narradora?|secreto?)\b(?=[ \t]*$)|(gm|m[aá]ster)\b)?",
    re.IGNORECASE | re.MULTILINE,
)


def parts_of(source: str) -> list[Part]:
    """Every doubt hides more: a fence with a label always opens, and one left open never ends."""
    parts: list[Part] = []
    start, is_secret = 0, False
    for fence in (*_FENCE.finditer(source), None):
        piece = source[start : fence.start() if fence else None]
        if is_secret:
            parts += [Passage(0, piece.strip())] if piece.strip() else []
        else:
            piece = piece.lstrip(" \t").removeprefix("\n") if start else piece
            lines = piece.split("\n")
            parts += lines if lines[-1].strip() else lines[:-1]
        if fence:
            start, is_secret = fence.end(), bool(fence.lastindex) or not is_secret
    return text_of("", parts).parts()


def text_of(title: str, parts: Iterable[Part]) -> PageText:
    """Blank lines never come in twos or at an end, so that a passage leaves no gap."""
    lines: list[str] = []
    passages = []
    for part in parts:
        if isinstance(part, Passage):
            passages.append((len(lines), part.text))
        elif part.strip() or (lines and lines[-1]):
            lines.append(part.rstrip())
    if lines and not lines[-1]:
        lines.pop()
    kept = tuple(Passage(min(after, len(lines)), text) for after, text in passages)
    return PageText(title, "\n".join(lines), kept)


def source_of(card: PageText, label: str = "gm") -> str:
    """What `parts_of` reads back as the same."""
    parts, last = card.parts(), card.text.count("\n") + bool(card.text)
    lines: list[str] = []
    done = 0
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
            done += 1
            continue
        is_apart = not lines or not lines[-1] or done == last
        lines += [""] if is_apart and lines and lines[-1] else []
        lines += [f":::{label}", part.text, ":::", *([""] if is_apart else [])]
    return "\n".join(lines).rstrip("\n")
