"""The records that every table has, whatever its game."""

from collections.abc import Set
from enum import StrEnum
from typing import Protocol, Self

from msgspec.structs import replace

from tirada.language import Label, Phrase, phrase
from tirada.table.model.values import Record, Scope, Setting

TABLE = "table"
"""The id of a record that a table has only one of."""


class _Reader(Protocol):
    """As much of the gate's `Reader` as these records need."""

    member: "Member"
    scenes: Set[str]

    def knows_of(self, character: str) -> bool: ...
    def among(self, characters: tuple[str, ...]) -> tuple[str, ...]: ...
    def alias(self, character: str) -> str: ...


class Role(StrEnum):
    GM = "gm"
    PLAYER = "player"
    SPECTATOR = "spectator"

    def outranks(self, other: "Role | None") -> bool:
        """None is no seat at all."""
        ranks = [*Role, None]
        return ranks.index(self) < ranks.index(other)


class Member(Setting, frozen=True, tag="member"):
    scope = Scope.TABLE
    name: str
    role: Role

    @property
    def is_gm(self) -> bool:
        return self.role is Role.GM


class Character(Record, frozen=True, tag="character"):
    scope = Scope.CHARACTER
    name: str
    owner: str | None = None  # the member who plays it; the GM's characters have none
    vehicle: bool = False
    hidden: bool = False  # players do not know that it exists
    home: str | None = None  # made in a hidden scene, and known only to those who see it
    open: bool = False  # players see its dice and its sheet, though it is the GM's


class Portrait(Setting, frozen=True, tag="portrait"):
    """By character."""

    scope = Scope.CHARACTER
    picture: str


class SceneMap(Setting, frozen=True, tag="scene_map"):
    """By scene."""

    scope = Scope.SCENE
    picture: str
    metres: int = 0  # across the picture, once it has a scale
    hidden: bool = False

    def shown_to(self, reader: _Reader) -> Self | None:
        return None if self.hidden else self


class SheetLock(Setting, frozen=True, tag="sheet_lock"):
    """By character: only the GM edits this sheet."""

    versioned = False


class Campaign(Setting, frozen=True, tag="campaign"):
    scope = Scope.TABLE
    name: str
    scene: str  # where a line goes when it names no scene
    story: str = ""  # the name of the story being told, once it has one
    has_creator: bool = True  # whoever opened it has not left, and so is its first member


class Episode(Record, frozen=True, tag="episode"):
    scope = Scope.TABLE
    number: int = 1


class Scene(Setting, frozen=True, tag="scene"):
    scope = Scope.SCENE
    name: str  # empty for the first scene and the off-topic one, which each reader's language names
    cast: tuple[str, ...] | None = None  # the characters who play in it; None is everyone
    hidden: bool = False  # only its cast and the GMs know of it
    off_topic: bool = False
    closed: bool = False
    successor: str | None = None  # where play went when it closed
    imported: bool = False  # it holds another program's log, and nothing else

    @property
    def label(self) -> Label:
        return self.name or phrase("scene.off_topic" if self.off_topic else "scene.first")

    def shown_to(self, reader: _Reader) -> Self:
        successor = self.successor if self.successor in reader.scenes else None
        return replace(self, cast=self.cast and reader.among(self.cast), successor=successor)


class Stress(Record, frozen=True, tag="stress"):
    """By scene: the GM has marked it as stressful."""

    scope = Scope.SCENE


class Floor(Setting, frozen=True, tag="floor"):
    """By scene: a GM holds the floor, and shares it with the characters in the spotlight."""

    scope = Scope.SCENE
    holder: str
    spotlight: tuple[str, ...] = ()
    answered: tuple[str, ...] = ()  # those in the spotlight who are no longer awaited

    def shown_to(self, reader: _Reader) -> Self:
        spotlight, answered = reader.among(self.spotlight), reader.among(self.answered)
        return replace(self, spotlight=spotlight, answered=answered)


class Turns(Record, frozen=True, tag="turns"):
    """By scene: the one turn order, set by hand or by a fight's initiative."""

    scope = Scope.SCENE
    order: tuple[str, ...]
    current: str
    round: int = 1
    narrators: tuple[str, ...] = ()  # those in the last exchange, who may describe it
    done: tuple[str, ...] = ()  # whose turn has come and gone in this round

    def shown_to(self, reader: _Reader) -> Self:
        listed = (id for id in self.order if reader.knows_of(id) or id == self.current)
        return replace(
            self,
            order=tuple(map(reader.alias, listed)),
            current=reader.alias(self.current),
            narrators=reader.among(self.narrators),
            done=reader.among(self.done),
        )


class Unveiled(Setting, frozen=True, tag="unveiled"):
    """By post: a secret roll that was revealed, and with it whatever it did."""

    scope = Scope.TABLE


class Absence(Setting, frozen=True, tag="absence"):
    """By member. The GMs play their characters meanwhile, unless another member does."""

    scope = Scope.TABLE
    until: int  # milliseconds since 1970
    date: tuple[int, int, int]  # as they gave it: year, month and day
    stand_in: str | None = None


class Prepared(Setting, frozen=True, tag="prepared"):
    """A message that waits for its character's turn. Each version has a new id."""

    scope = Scope.TABLE
    versioned = False
    member: str
    character: str
    scene: str
    text: str
    refused: Phrase | None = None  # why it was given back

    def shown_to(self, reader: _Reader) -> Self | None:
        return self if self.member == reader.member.id else None

    def keeper(self) -> str:
        return self.member
