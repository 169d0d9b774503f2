"""The records that every table has, whatever its game."""

from enum import StrEnum

from tirada.language import Label, phrase
from tirada.table.values import Record, Setting

TABLE = "table"
"""The id of a record that a table has only one of."""


class Role(StrEnum):
    GM = "gm"
    PLAYER = "player"
    SPECTATOR = "spectator"

    def outranks(self, other: "Role | None") -> bool:
        """None is no seat at all."""
        ranks = [*Role, None]
        return ranks.index(self) < ranks.index(other)


_GM = Role.GM  # looking up a member of an enum is slow, and `is_gm` is asked at every step


class Member(Setting, frozen=True, tag="member"):
    name: str
    role: Role

    @property
    def is_gm(self) -> bool:
        return self.role is _GM


class Character(Record, frozen=True, tag="character"):
    name: str
    owner: str | None = None  # the member who plays it; the GM's characters have none
    vehicle: bool = False
    hidden: bool = False  # players do not know that it exists
    home: str | None = None  # made in a hidden scene, and known only to those who see it
    open: bool = False  # players see its dice and its sheet, though it is the GM's


class Portrait(Setting, frozen=True, tag="portrait"):
    """By character."""

    picture: str


class SheetLock(Setting, frozen=True, tag="sheet_lock"):
    """By character: only the GM edits this sheet."""


class Campaign(Setting, frozen=True, tag="campaign"):
    name: str
    scene: str  # where a line goes when it names no scene
    story: str = ""  # the name of the story being told, once it has one
    has_creator: bool = True  # whoever opened it has not left, and so is its first member


class Episode(Record, frozen=True, tag="episode"):
    number: int = 1


class Scene(Setting, frozen=True, tag="scene"):
    name: str  # empty for the first scene and the off-topic one, which each reader's language names
    cast: tuple[str, ...] | None = None  # the characters who play in it; None is everyone
    hidden: bool = False  # only its cast and the GMs know of it
    off_topic: bool = False
    closed: bool = False
    successor: str | None = None  # where play went when it closed

    @property
    def label(self) -> Label:
        return self.name or phrase("scene.off_topic" if self.off_topic else "scene.first")


class Stress(Record, frozen=True, tag="stress"):
    """By scene: the GM has marked it as stressful."""


class Floor(Setting, frozen=True, tag="floor"):
    """By scene: a GM holds the floor, and shares it with the characters in the spotlight."""

    holder: str
    spotlight: tuple[str, ...] = ()
    answered: tuple[str, ...] = ()  # those in the spotlight who are no longer awaited


class Turns(Record, frozen=True, tag="turns"):
    """By scene: the one turn order, set by hand or by a fight's initiative."""

    order: tuple[str, ...]
    current: str
    round: int = 1
    narrators: tuple[str, ...] = ()  # those in the last exchange, who may describe it
    done: tuple[str, ...] = ()  # whose turn has come and gone in this round


class Unveiled(Setting, frozen=True, tag="unveiled"):
    """By post: a secret roll that was revealed, and with it whatever it did."""
