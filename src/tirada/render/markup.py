"""Writing HTML in Python, for what is drawn too often to go through a template.

The rule is that of the templates: whatever is not `Markup` is escaped. So HTML is written only
in the literal patterns of `fill`, with its attributes in quotes. Tags that slip into an f-string
or a concatenation are shown as text.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, wraps
from typing import LiteralString, TypeVarTuple

from markupsafe import Markup

_Arguments = TypeVarTuple("_Arguments")

NOTHING = Markup()

MOST_REMEMBERED = 512
LONGEST_REMEMBERED = 400

# `Markup(text)` looks for other kinds of markup first, which doubles its cost.
_new = str.__new__


def fill(pattern: LiteralString, *values: str | int) -> Markup:
    """The pattern with a value in place of each `{}`."""
    safe: list[str] = []
    for value in values:
        if type(value) is Markup:
            safe.append(value)
        elif isinstance(value, str):
            safe.append(value if value.isalnum() else escaped(value))  # most are ids
        else:
            safe.append(f"{value:d}")
    parts = [*_parts(pattern)]
    parts[1::2] = safe
    return _new(Markup, "".join(parts))


@cache
def _parts(pattern: str) -> tuple[str, ...]:
    return tuple(re.split(r"(\{\})", pattern))


def joined(pieces: Iterable[str], between: LiteralString = "") -> Markup:
    safe = [piece if type(piece) is Markup else escaped(piece) for piece in pieces]
    return _new(Markup, between.join(safe))


def escaped(text: str) -> str:
    """What `markupsafe.escape` gives, as a plain string and in a fraction of the time."""
    if not ("&" in text or "<" in text or ">" in text or '"' in text or "'" in text):
        return text
    return (
        text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace('"', "&#34;")
        .replace("'", "&#39;")
    )


def remembered(draw: Callable[[*_Arguments], Markup]) -> Callable[[*_Arguments], Markup]:
    """For a small piece that recurs. It takes no `Markup`, which would pass for equal text.

    Unlike `lru_cache` it keeps no long piece, so what users write cannot make it grow.
    """
    known: dict[tuple[*_Arguments], Markup] = {}

    @wraps(draw)
    def recall(*arguments: *_Arguments) -> Markup:
        html = known.get(arguments)
        if html is None:
            html = draw(*arguments)
            if len(html) <= LONGEST_REMEMBERED:
                if len(known) >= MOST_REMEMBERED:
                    known.clear()
                known[arguments] = html
        return html

    return recall
