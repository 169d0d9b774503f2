"""What a game's file says, once it has been read and checked."""

from dataclasses import dataclass, field
from enum import StrEnum

from tirada.dice.formulas import Formula, Read
from tirada.dice.result import Band, Colour, Outcome
from tirada.dice.tree import Expression, Pool
from tirada.language import Label
from tirada.table.model.values import Scope, Setting


class GameFile(Setting, frozen=True, tag="game_file"):
    """The text that a table plays by. Each roll stores its own result, so it can change."""

    scope = Scope.TABLE
    text: str


@dataclass(frozen=True, slots=True)
class Trait:
    name: Label
    range: tuple[int, int]
    start: int = 0
    rolls_as: Formula | None = None  # of its `value`, where a roll takes something else
    derived: Formula | None = None


@dataclass(frozen=True, slots=True)
class Track:
    name: Label
    most: Formula
    fills: bool  # it starts empty, and damage raises it
    takes_damage: bool


@dataclass(frozen=True, slots=True)
class RollOption:
    name: Label
    also: tuple[str, ...]  # other words for it
    range: tuple[int, int] | None  # it takes a number
    start: Formula
    changes: dict[str, int]  # to tracks, for each one of it


class Number(StrEnum):
    """What the number or the traits that are rolled stand for."""

    BONUS = "bonus"
    DICE = "dice"
    TARGET = "target"


@dataclass(frozen=True, slots=True)
class NamedDice:
    die: Pool
    count: Formula
    colour: Colour | None
    bad: tuple[int, ...]  # faces


@dataclass(frozen=True, slots=True)
class BandRule:
    band: Band
    outcome: Outcome
    when: Formula | None  # None is whatever is left
    needs_difficulty: bool


@dataclass(frozen=True, slots=True)
class Reroll:
    name: Label
    faces: dict[str, tuple[int, ...]]  # by pool. With none listed, any face
    chosen: int  # how many the player may pick. With none, every die that qualifies
    changes: dict[str, int]


@dataclass(frozen=True, slots=True, eq=False)
class RollRule:
    key: str
    name: Label
    number: Number
    typed: Pool | None  # the plain dice that mean this roll
    options: tuple[str, ...]
    usual_difficulty: int | None
    dice: dict[str, NamedDice]
    values: dict[str, Formula]  # `total` among them
    shown: dict[str, Label]
    bands: tuple[BandRule, ...]
    rerolls: dict[str, Reroll]
    names: frozenset[str]  # all that its formulas use
    reads: dict[str, Read]
    after_difficulty: frozenset[str]  # the values that need one
    size: int


@dataclass(frozen=True, slots=True)
class Initiative:
    dice: Expression | None
    adds: Formula


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """With nothing in it, it is the game of plain dice and free-form sheets."""

    name: Label = ""
    version: str = ""
    sections: dict[str, tuple[Label, tuple[str, ...]]] = field(default_factory=dict)
    traits: dict[str, Trait] = field(default_factory=dict)
    derived: list[str] = field(default_factory=list)  # each needs only earlier ones
    tracks: dict[str, Track] = field(default_factory=dict)
    texts: dict[str, Label] = field(default_factory=dict)
    difficulties: dict[str, tuple[Label, int]] = field(default_factory=dict)
    options: dict[str, RollOption] = field(default_factory=dict)
    rolls: dict[str, RollRule] = field(default_factory=dict)
    initiative: Initiative | None = None

    @property
    def labels(self) -> dict[str, Label]:
        """Of all that a sheet holds."""
        named: dict[str, Trait | Track] = {**self.traits, **self.tracks}
        return {key: each.name for key, each in named.items()} | self.texts
