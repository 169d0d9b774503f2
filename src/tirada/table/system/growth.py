"""What a game gives so that its characters can be made step by step, and grow."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from tirada.language import Label
from tirada.table.cards.growth import Creation
from tirada.table.cards.powers import Power
from tirada.table.drafting.view import View
from tirada.table.model.records import Character


@dataclass(frozen=True, slots=True)
class Raise:
    """The next level of something."""

    label: Label
    level: int
    price: int
    edit: str  # as `/sheet` takes it


@dataclass(frozen=True, slots=True)
class Rating:
    key: str
    label: Label
    start: int
    lowest: int
    highest: int
    value: int

    @property
    def bought(self) -> int:
        return self.value - self.lowest


def rating(
    creation: Creation, key: str, label: Label, lowest: int, highest: int, start: int | None = None
) -> Rating:
    start = lowest if start is None else start
    value = max(lowest, min(highest, start + creation.moved.get(key, 0)))
    return Rating(key, label, start, lowest, max(lowest, highest), value)


@dataclass(frozen=True, slots=True)
class Option:
    key: str  # a field of the sheet
    label: Label
    choices: dict[str, Label]
    is_text: bool = False  # the choices are only suggestions


@dataclass(frozen=True, slots=True)
class Section:
    """Part of a character, and its budget if it has one."""

    key: str
    title: Label
    ratings: tuple[Rating, ...] = ()
    options: tuple[Option, ...] = ()
    kinds: tuple[str, ...] = ()  # of the powers that are chosen here
    left: int | None = None  # of its own points
    free: int = 0  # the free points that it takes, or gives
    faults: tuple[Label, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    title: Label
    about: Label
    sections: tuple[Section, ...]


class GrowthRules(ABC):
    @abstractmethod
    def steps(self, view: View, creation: Creation) -> tuple[Step, ...]:
        """All that a new character is made of, and what that draft has spent on it."""

    @abstractmethod
    def free_points(self, view: View) -> int: ...

    def finishing_edits(self) -> tuple[str, ...]:
        """What every new character gets, as `/sheet` takes it."""
        return ()

    @abstractmethod
    def raises(self, view: View, character: Character) -> dict[str, Raise]:
        """By trait, all that experience could buy now."""

    @abstractmethod
    def power_price(self, view: View, character: Character, power: Power) -> int:
        """Nothing, for one that experience does not buy and only the GM grants."""

    @abstractmethod
    def settled(self, view: View, character: Character) -> dict[str, object]:
        """What its player can no longer edit once it is approved, where it is not as at first."""
