"""What every reader makes of its file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import msgspec

from tirada.formats.logs.clocks import WallClock
from tirada.table.model.posts import Voice

LONGEST_TEXT = 200_000


class Message(msgspec.Struct, array_like=True):
    at: int | WallClock  # milliseconds since 1970, UTC, if the file tells
    author: str
    text: str
    key: str = ""  # its id in that program, if it has one
    person: str = ""  # who typed it, where one can speak under several names
    in_character: bool = False
    voice: Voice = Voice.SPEECH
    markdown: str = ""  # where it differs from the text
    secret: bool = False
    to: tuple[str, ...] = ()  # the people who read a secret, besides its author and the GMs
    blind: bool = False

    @property
    def speaker(self) -> str:
        return self.person or self.author


@dataclass(slots=True)
class Chat:
    """The messages after it are its own. A reader may fill it in later."""

    key: str = ""
    title: str = ""
    private: bool = False  # it may hold what not every player read


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The message with that key was deleted."""

    key: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """The program's own notice, such as that someone joined."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    text: str

    @classmethod
    def of(cls, value: object) -> "Unreadable":
        """Of a JSON value, as its file has it."""
        return cls(json.dumps(value, ensure_ascii=False, default=str))


Found: TypeAlias = Iterator[Message | Chat | Withdrawn | Skipped | Unreadable]


def attachment(name: str) -> str:
    return f"📎 {name}"


def roll(formula: str, faces: list[int], total: object) -> str:
    """With no asterisk, which Markdown would swallow."""
    dice = f" ({', '.join(map(str, faces))})" if faces else ""
    return f"🎲 {formula.strip().replace('*', '×')}{dice} = {total}"


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)
