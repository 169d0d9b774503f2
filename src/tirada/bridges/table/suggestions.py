"""Completing a line as it is typed, from what its member knows of the table."""

import re

from tirada.language import Language, fold, say
from tirada.table.drafting.view import View
from tirada.table.panels.vocabulary import completions

_WORD = re.compile(r"[^\s+,:/]+")
_NAMES_FIRST = {"whisper", "as", "attack", "ask", "sheet"}


def suggest(view: View, language: Language, command: str, typed: str) -> list[str]:
    """Each is the whole text. With no command's key, the text starts with a command."""
    known = completions(view)
    if not command and " " not in typed:
        names = (each.name(language) for each in known.commands)
        return [f"/{name}" for name in names if fold(name).startswith(fold(typed.lstrip("/")))]
    people = [*known.characters, *known.members]
    terms = [say(each, language) for each in (*known.traits, *known.options, *known.tasks)]
    words = people + terms if command in _NAMES_FIRST else terms + people
    # A name may be several words long.
    starts = [found.start() for found in _WORD.finditer(typed)][-3:]
    if not _WORD.match(typed[-1:]):
        starts.append(len(typed))
    found = (
        typed[:start] + word
        for start in starts
        for word in words
        if fold(word).startswith(fold(typed[start:]))
    )
    return list(dict.fromkeys(found))
