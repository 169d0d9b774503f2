"""Dice, icons, avatars and times. Drawings are inline SVG, as emoji fonts are often missing."""

import time
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from markupsafe import Markup

from tirada.dice.result import FUDGE, Die, Mark
from tirada.render.markup import fill

MOST_DRAWN_DICE = 40
"""A larger hand is shown as bare numbers."""

_SQUARE = "M9 4h22q5 0 5 5v22q0 5-5 5H9q-5 0-5-5V9q0-5 5-5z", "", 26
_ROUND = "M20 2a18 18 0 1 0 .01 0z", "", 26
# By sides: the outline, the edges between facets, and the baseline of the number.
_SHAPES = {
    FUDGE: _SQUARE,
    4: ("M20 3l18 33H2z", "", 31),
    6: _SQUARE,
    8: ("M20 1l18 19-18 19L2 20z", "M11 30h18", 25),
    10: ("M20 1l18 15v9L20 39 2 25v-9z", "M20 1L7 26l13 7 13-7zM2 25l5 1M38 25l-5 1M20 33v6", 27),
    12: ("M20 2l18 13-7 22H9L2 15z", "", 27),
    20: ("M20 1l17 9.5v19L20 39 3 29.5v-19z", "M20 1L3 29.5h34z", 26),
}
_FUDGE_FACES = {-1: "−", 0: "0", 1: "+"}


def hand_html(hand: tuple[Die, ...]) -> Markup:
    draw = _drawn if len(hand) <= MOST_DRAWN_DICE else _written
    return Markup("".join(map(draw, hand)))


@lru_cache(maxsize=1024)
def _drawn(die: Die) -> str:
    outline, facets, baseline = _SHAPES.get(die.sides, _ROUND)
    face = _face(die)
    size = 16 if len(face) == 1 else 14 if len(face) == 2 else 44 // len(face)
    parts = [f'<path class="body" d="{outline}"/>']
    if facets:
        parts.append(f'<path class="facets" d="{facets}"/>')
    parts.append(f'<text x="20" y="{baseline}" font-size="{size}">{face}</text>')
    if die.mark is Mark.DROPPED:
        parts.append('<path class="strike" d="M6 34L34 6"/>')
    if die.extra:
        parts.append('<path class="spark" d="M34 0l2 4 4 2-4 2-2 4-2-4-4-2 4-2z"/>')
    return f'<svg class="die {_classes(die)}" viewBox="0 0 40 40">{"".join(parts)}</svg>'


def _written(die: Die) -> str:
    return f'<span class="face {_classes(die)}">{_face(die)}</span>'


def _classes(die: Die) -> str:
    return f"{die.mark} {die.colour}" if die.colour else die.mark


def _face(die: Die) -> str:
    return _FUDGE_FACES[die.face] if die.sides == FUDGE else str(die.face)


@cache
def icon(name: str) -> Markup:
    path = _icon_paths()[name]
    return Markup(
        f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{path}"/></svg>'
    )


@cache
def _icon_paths() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("icons.toml").read_text("utf-8"))


def avatar(name: str, hue: str, portrait: str | None = None) -> Markup:
    """The picture at that address, or else the name's initial."""
    if portrait:
        return fill('<img class="avatar" src="{}" alt="" loading="lazy">', portrait)
    initial = next((letter.upper() for letter in name if letter.isalnum()), "?")
    return fill('<span class="avatar {}" aria-hidden="true">{}</span>', hue, initial)


def moment(milliseconds: int) -> Markup:
    """In UTC, which the page turns into the reader's own time."""
    pattern = '<time datetime="%Y-%m-%dT%H:%M:%SZ">%Y-%m-%d %H:%M UTC</time>'
    return Markup(time.strftime(pattern, time.gmtime(milliseconds // 1000)))
