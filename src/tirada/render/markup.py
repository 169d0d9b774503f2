"""HTML that is written in Python. As in the templates, whatever is not `Markup` is escaped."""

from collections.abc import Iterable
from typing import LiteralString

from markupsafe import Markup, escape

NOTHING = Markup()


def fill(pattern: LiteralString, *values: str | int) -> Markup:
    """The pattern with a value in place of each `{}`. Its attributes must be in quotes."""
    return Markup(pattern.format(*map(escape, values)))


def joined(pieces: Iterable[str], between: LiteralString = "") -> Markup:
    return Markup(between).join(pieces)
