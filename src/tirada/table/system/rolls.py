"""How a game reads and resolves a roll."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import msgspec

from tirada.dice.result import Band, Kind, Outcome, Roll
from tirada.language import Label, Phrase, Refusal
from tirada.table.cards.attempt import Attempt, Option, Pool
from tirada.table.cards.roll_card import LastRoll
from tirada.table.cards.tasks import Effect, Task
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks, Field
from tirada.table.model.records import Character

Result: TypeAlias = tuple[int, Outcome | None]
"""A total and its outcome."""


@dataclass(frozen=True, slots=True)
class Chances:
    """Every result that a test can have, with its exact probability."""

    kind: Kind
    results: Mapping[Result, Fraction]
    outcomes: tuple[Outcome, ...]  # those that it has, however unlikely
    difficulty: int | None
    omitted: Fraction = Fraction(0)  # successes too many to list
    bands: tuple[tuple[Band, Fraction], ...] = ()
    comparison: str = ">="


class Thrown(msgspec.Struct, frozen=True):
    roll: Roll
    tags: tuple[Phrase, ...] = ()
    price: Roll | None = None  # the damage that it cost


@dataclass(frozen=True, slots=True)
class Preset:
    """A ready roll for the GM, worded under its key: `when` it applies, and its `roll`."""

    key: str
    opposed: bool  # its roll names an `npc`


class RollRules(ABC):
    """How a game reads and resolves a roll."""

    options: tuple[Option, ...]
    difficulties: tuple[int, int]
    """The lowest and highest difficulty that can be typed."""

    grade_synonyms: Mapping[str, tuple[str, ...]] = {}
    """Other words for each row of the rule book's `difficulty` table."""

    has_difficulty: bool = True
    numbers_are_pools: bool = False
    """Whether a bare `5` is a roll."""

    rival_has_difficulty: bool = False
    """Whether each side of a contest rolls against a difficulty of its own."""

    @abstractmethod
    def recognise(self, view: View, attempt: Attempt) -> Attempt:
        """Read it as this game's roll or as plain dice, or refuse what could be either."""

    @abstractmethod
    def throw(self, draft: Draft, character: Character | None, attempt: Attempt) -> Thrown:
        """Spend what the attempt costs, and roll it."""

    def after(self, draft: Draft, character: Character, attempt: Attempt, roll: Roll) -> None:  # noqa: B027
        """The roll is posted: whatever follows from it, such as the end of a turn."""

    @abstractmethod
    def chances(self, view: View, character: Character | None, attempt: Attempt) -> Chances: ...

    def is_quick(self, view: View, character: Character, attempt: Attempt) -> bool:
        """Whether its odds can be worked out for a button, while others wait."""
        return True

    def grades(self, view: View) -> dict[str, tuple[Label, int]]:
        """The named difficulties by key, easiest first."""
        table = view.game.rule_book.numbers["difficulty"]
        return {row: (table.row(row), it) for row, it in view.numbers("difficulty").items()}

    def spell(self, pool: Pool) -> str:
        """One that names no trait, without its modifier."""
        return f"{pool.dice}d10"

    @abstractmethod
    def standing(self, result: Result) -> float:
        """In a contest, the higher standing wins."""

    def victory(self, view: View, winner: Roll, loser: Roll) -> Phrase | None:
        """How well a contest was won."""
        return None

    @abstractmethod
    def needed(self, view: View, difficulty: int | None, given: int | None) -> int:
        """The successes that a new task takes, or a refusal when the GM has said too little."""

    @abstractmethod
    def effect(self, view: View, task: Task, result: Result) -> Effect: ...

    def harder(self, view: View, failed: LastRoll) -> int:
        """The difficulty of trying again, or a refusal."""
        raise Refusal("retry.nothing")

    @abstractmethod
    def offers(self, view: View, last: LastRoll) -> Blocks:
        """What this member can still do about a roll, besides trying again."""

    @abstractmethod
    def pool_field(self) -> Field:
        """The roll builder's field for what is rolled."""

    @abstractmethod
    def option_fields(self, view: View, character: Character | None) -> tuple[Field, ...]:
        """What the roller may add to a roll, also to one that the GM asked for."""

    @abstractmethod
    def effort_fields(self) -> tuple[Field, ...]:
        """The options that any roll takes, an attack's and a power's too."""

    def task_fields(self) -> tuple[Field, ...]:
        """The options with which a roll opens a task of its own, in a game that has them."""
        return ()

    def advice(self, view: View, character: Character) -> Blocks:
        """The odds of saving a roll that is still open, in a game that allows it."""
        return ()

    def presets(self) -> tuple[Preset, ...]:
        return ()
