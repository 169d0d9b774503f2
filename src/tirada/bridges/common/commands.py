"""The commands that a service lists in its own menu. Any other can still be typed."""

from collections.abc import Iterator
from typing import NamedTuple

from tirada.bridges.common import lines
from tirada.games import GAMES
from tirada.language import Language, phrase, say

_KEYS = (
    *("roll", "private", "blind", "odds", "answer", "whisper", "me", "ooc", "as", "sheet"),
    *("attack", "defend", "ct.drama", "use", "next", "ask", "help"),
)


class Listed(NamedTuple):
    key: str
    name: str
    about: str


def listed(language: Language) -> Iterator[Listed]:
    known = {command.key: command for game in GAMES.values() for command in game.commands}
    for key in _KEYS:
        command = known[key]
        yield Listed(key, command.name(language), say(command.text("about"), language))
    for names in (lines.OPTIONS, lines.NOTEBOOK, lines.LINK):
        about = say(phrase(f"bridge.about.{names[1]}"), language)
        yield Listed(names[1], names[language is Language.ENGLISH], about)


def language_of(code: str | None) -> Language:
    return Language.SPANISH if (code or "").startswith("es") else Language.ENGLISH
