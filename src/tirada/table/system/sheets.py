"""What a game with character sheets gives the table."""

from abc import ABC, abstractmethod
from typing import Any

from tirada.dice.result import Part
from tirada.language import Label, Phrase
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.records import Character
from tirada.table.model.values import Record
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.sheet_io import SheetIO


class Sheets(ABC):
    adds_to_dice = False
    """Whether a trait can be a term of plain dice, as in `1d8 + Fuerza`."""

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

    def rolled_parts(self, view: View, character: Character, trait: str) -> tuple[Part, ...]:
        """What it adds to a roll."""
        return (Part(self.label(view, trait), self.rating(view, character, trait)),)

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
    def heal(self, draft: Draft, character: Character, words: Words) -> None: ...

    @abstractmethod
    def experience(self, view: View, character: Character) -> int:
        """What it has not spent."""

    @abstractmethod
    def award(self, draft: Draft, character: Character, experience: int) -> None: ...

    def is_dead(self, view: View, character: Character) -> bool:
        return False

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
    def sheet_io(self) -> SheetIO:
        """How its sheets are read from files and written to them."""

    def gm_tools(self, view: View) -> Blocks:
        return ()

    def episode_review(self, view: View) -> Blocks:
        """What the GM settles before an episode ends."""
        return ()

    def end_episode(self, draft: Draft) -> None:  # noqa: B027
        """Whatever comes back by itself."""
