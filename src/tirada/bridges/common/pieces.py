"""A message before any service's markup: runs of text, buttons and perhaps a picture."""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

_AROUND_A_SPAN = 6  # the most that a service adds to mark one
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*\*|\*|_)([^\s*_](?:[^*_\n]{0,500}[^\s*_])?)\1(?![\w*])")
_MOST_EMPHASES = 40


class Span(NamedTuple):
    text: str
    style: Literal["", "bold", "italic"] = ""


class Key(NamedTuple):
    """A button. Its data fits in 64 bytes, and is trusted no more than a typed line."""

    label: str
    data: str


class Piece(NamedTuple):
    """One message."""

    spans: tuple[Span, ...]
    keys: tuple[Key, ...] = ()
    picture: bytes | None = None

    @property
    def digest(self) -> str:
        return digest_of(self.spans, self.keys)


class Size(NamedTuple):
    longest: int
    measure: Callable[[str], int]  # of a text, as the service will count it once it is made safe

    def of(self, spans: Iterable[Span]) -> int:
        return sum(self.measure(span.text) + _AROUND_A_SPAN for span in spans)


def digest_of(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]


def emphasised(text: str) -> Iterator[Span]:
    """Plain bold and italics. Any other mark is shown as it was typed."""
    start, *rest = _EMPHASIS.split(text, _MOST_EMPHASES)
    yield Span(start)
    for mark, inner, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield Span(inner, "bold" if mark == "**" else "italic")
        yield Span(after)


def split(spans: Iterable[Span], size: Size, keys: tuple[Key, ...] = ()) -> list[Piece]:
    """Between paragraphs or words where it can. The buttons go on the last piece."""
    parts: list[list[Span]] = [[]]
    room = size.longest
    for span in spans:
        text = span.text
        while text:
            head = _head(text, room - _AROUND_A_SPAN, size.measure, may_cut_word=not parts[-1])
            if head:
                parts[-1].append(span._replace(text=head))
                room -= size.of(parts[-1][-1:])
            if text := text[len(head) :]:
                parts.append([])
                room = size.longest
    pieces = [Piece(tuple(part)) for part in parts if any(span.text.strip() for span in part)]
    return [*pieces[:-1], pieces[-1]._replace(keys=keys)] if pieces else []


def _head(text: str, room: int, measure: Callable[[str], int], may_cut_word: bool) -> str:
    head = text[: max(room, 0)]
    while head and (length := measure(head)) > room:
        head = head[: len(head) * room // length]
    if head == text:
        return head
    for gap in ("\n", " "):
        if (at := head.rfind(gap)) > len(head) // 2:
            return head[: at + 1]
    return head if may_cut_word else ""
