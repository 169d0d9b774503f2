"""Blocks and posts as HTML, for the page and for chronicles.

Templates escape whatever they print, and word a `Phrase` in their environment's language.
"""

import time
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from tirada.language import Language, Phrase, phrase, say
from tirada.render import drawings, geometry, text
from tirada.render.markdown import prose_html
from tirada.table.layout import Block
from tirada.table.odds_layout import percent
from tirada.table.posts import Post

_HERE = Path(__file__).parent
_STYLES = "theme", "blocks", "dice", "posts"

PictureAddress = Callable[[str], str]
"""Gives the `src` of a picture, by its id."""


def blocks_html(blocks: Iterable[Block], language: Language) -> Markup:
    return _macro("blocks.html", "draw", language)(blocks)


def post_html(post: Post, language: Language, address_of: PictureAddress) -> Markup:
    """A post that came out of the gate. It holds nothing that depends on who reads it."""
    return _macro("post.html", "draw_post", language)(post, address_of)


def stylesheet() -> str:
    """For blocks and posts. `data-game` and `data-theme` on any element choose the look."""
    return "\n".join((_HERE / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLES)


@cache
def environment(language: Language, *folders: Path) -> Environment:
    """The templates of those folders, which can import ours."""

    def worded(value: object) -> object:
        return say(value, language) if type(value) is Phrase else value

    templates = Environment(
        loader=FileSystemLoader([*folders, _HERE / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=worded,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(language=language, t=phrase, icon=drawings.icon, geometry=geometry)
    templates.filters.update(
        say=worded,
        kind=_kind,
        prose=prose_html,
        hand=drawings.hand_html,
        hue=drawings.hue,
        initial=drawings.initial,
        arithmetic=text.arithmetic,
        pool_arithmetic=text.pool_arithmetic,
        in_words=text.roll_in_words,
        percent=percent,
        moment=lambda milliseconds: _moment(milliseconds // 1000),
    )
    templates.tests.update(bookkeeping=_is_bookkeeping)
    return templates


@cache
def _macro(template: str, name: str, language: Language) -> Callable[..., Markup]:
    macro: Callable[..., Markup] = getattr(
        environment(language).get_template(template).module, name
    )
    return macro


def _is_bookkeeping(notice: Phrase) -> bool:
    """Experience is news, though it too is written on a sheet."""
    return notice.key.startswith(("sheet.", "character.")) and notice.key != "sheet.awarded"


def _kind(value: Any) -> str:
    return type(value).__name__


@lru_cache(maxsize=8)
def _moment(seconds: int) -> Markup:
    """In UTC, which the page turns into the reader's own time."""
    pattern = '<time datetime="%Y-%m-%dT%H:%M:%SZ">%Y-%m-%d %H:%M UTC</time>'
    return Markup(time.strftime(pattern, time.gmtime(seconds)))
