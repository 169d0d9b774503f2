"""A command is declared once. Dispatch, help, autocomplete and the manual come from that."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from tirada.language import Language, Phrase
from tirada.table.drafting.draft import Draft
from tirada.table.model.records import Member, Role
from tirada.table.syntax.words import Words

Handler: TypeAlias = Callable[[Draft, Words], None]


class Access(Enum):
    """Who may give a command, and when."""

    ANYONE = auto()  # spectators too, whoever has the floor
    FREE = auto()  # players, whoever has the floor
    REACTION = auto()  # players, out of turn too, but not while someone else holds the floor
    ACTION = auto()  # players, in their turn
    GM = auto()


@dataclass(frozen=True, slots=True)
class Command:
    """Its usage, description and example are worded under `command.<key>`."""

    key: str
    spanish: tuple[str, ...]
    english: tuple[str, ...]
    access: Access
    run: Handler
    undoable: bool
    prose: bool  # the lines that follow it are more of its text
    verbatim: bool  # the whole rest of the message is its text, commands included
    whispered: bool  # it can be part of a whisper
    alone: bool  # it cannot share a message
    heavy: bool  # a query that may take long, which a server answers in another process

    def name(self, language: Language) -> str:
        return (self.spanish if language is Language.SPANISH else self.english)[0]

    def text(self, part: str) -> Phrase:
        return Phrase(f"command.{self.key}.{part}")

    def is_for(self, member: Member) -> bool:
        if self.access is Access.GM:
            return member.is_gm
        return self.access is Access.ANYONE or member.role is not Role.SPECTATOR


def command(
    key: str,
    spanish: str,
    english: str,
    access: Access,
    *,
    undoable: bool = True,
    prose: bool = False,
    verbatim: bool = False,
    whispered: bool = False,
    alone: bool = False,
    heavy: bool = False,
) -> Callable[[Handler], Command]:
    """Declare a command. Each language's names are split by spaces, the main one first."""

    def declare(run: Handler) -> Command:
        names = tuple(spanish.split()), tuple(english.split())
        flags = undoable, prose, verbatim, whispered, alone or heavy, heavy
        return Command(key, *names, access, run, *flags)

    return declare
