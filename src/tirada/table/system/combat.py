"""What a game with combat gives the table."""

from abc import ABC, abstractmethod
from typing import ClassVar

from tirada.dice.result import Roll
from tirada.language import Phrase
from tirada.table.cards.exchange import Exchange
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words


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

    @abstractmethod
    def condition(self, view: View, character: Character) -> Phrase:
        """How hurt it looks in the tracker, to anyone."""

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
    def attack_form(self, view: View, character: Character) -> Blocks:
        """With its targets and weapons as they are now, whoever's turn it is."""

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

    @abstractmethod
    def is_lost(self, view: View, character: Character) -> bool:
        """Whether a forecast counts it as dead."""

    def can_reach(self, view: View, attacker: Character, target: Character) -> bool:
        """Whether any attack of one could land on the other."""
        return True

    def may_interject(self, view: View, character: Character) -> bool:
        """Whether it may act in someone else's turn."""
        return False

    def encore(self, view: View) -> Character | None:
        """Who gets the turn again when everyone has had it, before the round ends."""
        return None

    def end_turn(self, draft: Draft, character: Character) -> None:  # noqa: B027
        """Its turn is being ended, by its player or for them."""
