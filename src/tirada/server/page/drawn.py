"""HTML that is drawn once for all the members who see a thing alike."""

from collections.abc import Callable, Hashable
from typing import TypeVar

T = TypeVar("T")

# A table's members are told one after the other, so little needs remembering.
_MOST_KEYS = 128
_MOST_VERSIONS = 8

_drawn: dict[Hashable, list[tuple[object, str]]] = {}


def drawn_once(key: Hashable, thing: T, draw: Callable[[T], str]) -> str:
    """Things with the same key must be drawn the same way. They need not be hashable."""
    versions = _drawn.setdefault(key, [])
    for known, html in versions:
        if known is thing or known == thing:
            return html
    html = str(draw(thing))
    versions[:] = [(thing, html), *versions[: _MOST_VERSIONS - 1]]
    if len(_drawn) > _MOST_KEYS:
        del _drawn[next(iter(_drawn))]
    return html
