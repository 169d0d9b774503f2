"""Reading what people type in a chat, and naming the lines that come from it."""

import re
from enum import StrEnum

from tirada.language import fold
from tirada.store.people.chats import Link

LINK = ("vincular", "link", "start")
UNLINK = ("desvincular", "unlink")
OPTIONS = ("opciones", "options")
NOTEBOOK = ("cuaderno", "notebook")
TABLES = ("mesas", "tables")
_COMMAND = re.compile(r"\s*/(?!/)(\w*)")


class Source(StrEnum):
    """What a line came from. It is part of its command id, and so is stored with its entry."""

    PROSE = "p"  # a message that stands in the chat for its own post
    COMMANDS = "c"
    EDIT = "e"
    UNSEEN = "u"  # a slash command, a button, a private message or a deletion


def command_id(link: Link, source: Source, message: int, detail: int | str = "") -> str:
    return f"{link.key}{source}{message}_{detail}"


def source_of(link: Link, command: str) -> tuple[Source, int] | None:
    """With its message, if that stored command came from the link's chat."""
    found = re.search(rf"{link.key}([pce])(\d+)_", command)
    return (Source(found[1]), int(found[2])) if found else None


def commands_in(text: str) -> list[str]:
    return [fold(found[1]) for line in text.splitlines() if (found := _COMMAND.match(line))]


def first_command(text: str) -> tuple[str, str]:
    """The name that the text starts with, and the rest."""
    found = _COMMAND.match(text)
    return (fold(found[1]), text[found.end() :].strip()) if found else ("", text)
