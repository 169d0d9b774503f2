"""What a game gives the table. A new game subclasses these and registers itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import msgspec

from tirada.dice.result import Kind, Outcome, Roll
from tirada.language import Label, Phrase
from tirada.table.layout import Blocks, Field
from tirada.table.records import Character
from tirada.table.rule_book import RuleBook
from tirada.table.values import Record
from tirada.table.words import Vocabulary, Words

if TYPE_CHECKING:
    from tirada.table.attempt import Attempt, Option
    from tirada.table.command import Command
    from tirada.table.draft import Draft
    from tirada.table.exchange import Exchange
    from tirada.table.roll_card import LastRoll
    from tirada.table.tasks import Effect, Task
    from tirada.table.transfer import Transfer
    from tirada.table.view import View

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


class Thrown(msgspec.Struct, frozen=True):
    roll: Roll
    tags: tuple[Phrase, ...] = ()
    price: Roll | None = None  # the damage that it cost


class Wait(msgspec.Struct, frozen=True):
    """The table is waiting for a character's player or, if it has none, for the GM."""

    character: Character | None
    reason: str  # a key under `wait`


@dataclass(frozen=True, slots=True)
class Preset:
    """A ready roll for the GM, worded under its key: `when` it applies, and its `roll`."""

    key: str
    opposed: bool  # its roll names an `npc`


class Tests(ABC):
    """How a game reads and resolves a roll."""

    options: ClassVar[tuple[Option, ...]]
    difficulties: ClassVar[tuple[int, int]]
    """The lowest and highest difficulty that can be typed."""

    grade_synonyms: ClassVar[dict[str, tuple[str, ...]]]
    """Other words for each row of the rule book's `difficulty` table."""

    numbers_are_pools: ClassVar[bool] = False
    """Whether a bare `5` is a roll."""

    rival_has_difficulty: ClassVar[bool] = False
    """Whether each side of a contest rolls against a difficulty of its own."""

    @abstractmethod
    def recognise(self, view: View, attempt: Attempt) -> Attempt:
        """Read it as this game's roll or as plain dice, or refuse what could be either."""

    @abstractmethod
    def throw(self, draft: Draft, character: Character | None, attempt: Attempt) -> Thrown:
        """Spend what the attempt costs, and roll it."""

    @abstractmethod
    def after(self, draft: Draft, character: Character, attempt: Attempt, roll: Roll) -> None:
        """The roll is posted: whatever follows from it, such as the end of a turn."""

    @abstractmethod
    def chances(self, view: View, character: Character | None, attempt: Attempt) -> Chances: ...

    @abstractmethod
    def standing(self, result: Result) -> float:
        """In a contest, the higher standing wins."""

    @abstractmethod
    def victory(self, view: View, winner: Roll, loser: Roll) -> Phrase | None:
        """How well a contest was won."""

    @abstractmethod
    def needed(self, view: View, difficulty: int | None, given: int | None) -> int:
        """The successes that a new task takes, or a refusal when the GM has said too little."""

    @abstractmethod
    def effect(self, view: View, task: Task, result: Result) -> Effect: ...

    @abstractmethod
    def harder(self, view: View, failed: LastRoll) -> int:
        """The difficulty of trying again, or a refusal."""

    @abstractmethod
    def offers(self, view: View, last: LastRoll) -> Blocks:
        """What this member can still do about a roll, besides trying again."""

    @abstractmethod
    def pool_field(self) -> Field:
        """The roll builder's field for what is rolled."""

    @abstractmethod
    def option_fields(self, view: View, character: Character | None) -> tuple[Field, ...]:
        """What the roller may add to a roll, also to one that the GM asked for."""

    def task_fields(self) -> tuple[Field, ...]:
        """The options with which a roll opens a task of its own, in a game that has them."""
        return ()

    def advice(self, view: View, character: Character) -> Blocks:
        """The odds of saving a roll that is still open, in a game that allows it."""
        return ()

    def presets(self) -> tuple[Preset, ...]:
        return ()


class Sheets(ABC):
    @abstractmethod
    def traits(self, view: View) -> Vocabulary[str]:
        """What can be rolled."""

    @abstractmethod
    def fields(self, view: View) -> Vocabulary[str]:
        """What can be set, on any kind of sheet."""

    @abstractmethod
    def label(self, view: View, trait: str) -> Label: ...

    @abstractmethod
    def rating(self, view: View, character: Character, trait: str) -> int:
        """A trait as it counts now."""

    @abstractmethod
    def blank(self, character: Character) -> Record:
        """A sheet with nothing on it."""

    def create(self, draft: Draft, character: Character) -> None:
        draft.put(self.blank(character))

    @abstractmethod
    def edit(self, draft: Draft, character: Character, words: Words) -> list[Label]:
        """Apply `Fuerza 3, Pelea 2`, and describe each change."""

    @abstractmethod
    def copy(self, draft: Draft, original: Character, copy: Character) -> None: ...

    @abstractmethod
    def remove(self, draft: Draft, character: Character) -> None: ...

    def follow(self, draft: Draft, before: Character, character: Character) -> None:  # noqa: B027
        """Its player or its visibility changed, and what it carries may have to follow."""

    @abstractmethod
    def damage(self, draft: Draft, character: Character, words: Words) -> None: ...

    @abstractmethod
    def heal(self, draft: Draft, character: Character, words: Words) -> None: ...

    @abstractmethod
    def award(self, draft: Draft, character: Character, experience: int) -> None: ...

    @abstractmethod
    def is_dead(self, view: View, character: Character) -> bool: ...

    @abstractmethod
    def condition(self, view: View, character: Character) -> Phrase:
        """Its level of damage, which anyone may know."""

    @abstractmethod
    def layout(self, view: View, character: Character) -> Blocks:
        """The whole sheet, for a member who may see it."""

    @abstractmethod
    def data(self, view: View, character: Character) -> dict[str, Any]:
        """The whole sheet as public JSON."""

    @abstractmethod
    def transfer(self) -> Transfer:
        """How its sheets are read from files and written to them."""

    @abstractmethod
    def gm_tools(self, view: View) -> Blocks: ...

    @abstractmethod
    def episode_review(self, view: View) -> Blocks:
        """What the GM settles before an episode ends."""

    @abstractmethod
    def end_episode(self, draft: Draft) -> None: ...


class Combat(ABC):
    """What happens inside the turns of a fight. The table keeps the order."""

    tactic_described: ClassVar[Phrase]
    habits: ClassVar[dict[str, tuple[str, ...]]]
    """The questions that a standing choice can answer, worded under `habit`."""

    @abstractmethod
    def fighter(self, view: View, character: Character) -> Character:
        """Who takes the turns when this one is named: a mecha's pilot, say."""

    @abstractmethod
    def can_act(self, view: View, character: Character) -> bool: ...

    @abstractmethod
    def is_standing(self, view: View, character: Character) -> bool:
        """Whether it still counts for its side."""

    def condition(self, view: View, character: Character) -> Phrase:
        """How hurt it looks in the tracker, to anyone."""
        return view.sheets.condition(view, character)

    @abstractmethod
    def initiative(self, draft: Draft, character: Character) -> tuple[Roll, int]:
        """The roll, and the number that breaks its ties."""

    @abstractmethod
    def rerolls_initiative(self, view: View) -> bool: ...

    @abstractmethod
    def end_round(self, draft: Draft, character: Character) -> None:
        """End-of-turn effects, and a fresh set of actions."""

    @abstractmethod
    def leave(self, draft: Draft, character: Character) -> None:
        """Forget what it had declared, and any exchange that it is in."""

    @abstractmethod
    def has_turn(self, view: View, character: Character) -> bool:
        """Whether it has anything left to do with a turn in this round."""

    @abstractmethod
    def declare(self, draft: Draft, character: Character, words: Words) -> int:
        """Read and set its number of actions."""

    @abstractmethod
    def spend_action(self, draft: Draft, character: Character) -> None: ...

    @abstractmethod
    def attack(self, draft: Draft, attacker: Character, defender: Character, words: Words) -> None:
        """Start an exchange, and take it as far as it goes without anyone's decision."""

    @abstractmethod
    def exchange(self, view: View) -> Exchange | None:
        """The one that this scene's fight is waiting on."""

    @abstractmethod
    def defend(self, draft: Draft, defender: Character, words: Words) -> None: ...

    @abstractmethod
    def overrule(self, draft: Draft, damage: int | None) -> None:
        """End the exchange with that damage or, with none, as a miss."""

    @abstractmethod
    def settle(self, draft: Draft) -> None:
        """Take the decision that the exchange waits for, by default."""

    @abstractmethod
    def status(self, view: View, character: Character) -> Blocks:
        """A row of the tracker, for a member who may see its numbers."""

    @abstractmethod
    def prompt(self, view: View) -> Blocks:
        """Buttons for the decision that this member owes."""

    @abstractmethod
    def actions(self, view: View, character: Character) -> Blocks:
        """Buttons for what a character that this member controls can do now."""

    @abstractmethod
    def declaration(self, view: View, character: Character) -> Blocks:
        """Buttons for how many actions it takes, which it may say before its turn."""

    @abstractmethod
    def preview(self, view: View, character: Character, words: Words) -> Blocks:
        """The odds of an attack, for each number of actions."""

    @abstractmethod
    def tactic(self, view: View, character: Character) -> list[str]:
        """The lines that it would try in a forecast, best first."""

    def before_action(self, draft: Draft) -> None:  # noqa: B027
        """Someone is about to act, which may answer what was being waited for."""

    def is_lost(self, view: View, character: Character) -> bool:
        """Whether a forecast counts it as dead."""
        return view.sheets.is_dead(view, character)

    def may_interject(self, view: View, character: Character) -> bool:
        """Whether it may act in someone else's turn."""
        return False

    def encore(self, view: View) -> Character | None:
        """Who gets the turn again when everyone has had it, before the round ends."""
        return None

    def end_turn(self, draft: Draft, character: Character) -> None:  # noqa: B027
        """Its turn is being ended, by its player or for them."""


class Game:
    """Its name is worded under `game.<id>`."""

    id: ClassVar[str]
    rule_book: ClassVar[RuleBook]
    commands: ClassVar[tuple[Command, ...]]
    tests: ClassVar[Tests | None] = None
    sheets: ClassVar[Sheets | None] = None
    combat: ClassVar[Combat | None] = None

    @property
    def name(self) -> Phrase:
        return Phrase(f"game.{self.id}")

    # A game that was sent to a worker process is still the same game.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.id)
