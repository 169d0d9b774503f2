"""Templates escape whatever they print, and word a `Phrase` in their environment's language."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension

from tirada.language import Language, Phrase, phrase, say
from tirada.render import drawings, geometry
from tirada.table.rolls.odds_layout import percent

_OURS = Path(__file__).with_name("templates")


class _Unindented(Extension):
    """A sheet goes whole over the socket, and its templates' indentation would go with it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


def new_environment(language: Language, *folders: Path) -> Environment:
    """The templates of those folders, which can import ours."""

    def worded(value: object) -> object:
        return say(value, language) if type(value) is Phrase else value

    templates = Environment(
        loader=FileSystemLoader([*folders, _OURS]),
        autoescape=True,
        extensions=[_Unindented],
        undefined=StrictUndefined,
        finalize=worded,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        language=language, t=phrase, icon=drawings.icon, avatar=drawings.avatar, geometry=geometry
    )
    templates.filters.update(say=worded, kind=_kind, percent=percent, moment=drawings.moment)
    return templates


def _kind(value: object) -> str:
    return type(value).__name__
