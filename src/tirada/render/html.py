"""Blocks and posts as HTML, for the page and for chronicles."""

from functools import cache
from pathlib import Path

from jinja2 import Environment

from tirada.language import Language
from tirada.render.blocks import blocks_html
from tirada.render.post import post_html
from tirada.render.templating import new_environment

__all__ = ["blocks_html", "environment", "post_html", "stylesheet"]

_HERE = Path(__file__).parent
_STYLES = "theme", "blocks", "dice", "posts"


def stylesheet() -> str:
    """For blocks and posts. `data-game` and `data-theme` on any element choose the look."""
    return "\n".join((_HERE / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLES)


@cache
def environment(language: Language, *folders: Path) -> Environment:
    """The templates of those folders, which can `draw` blocks."""
    templates = new_environment(language, *folders)
    templates.globals.update(draw=lambda blocks: blocks_html(blocks, language))
    return templates
