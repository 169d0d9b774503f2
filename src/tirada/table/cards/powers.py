"""Powers that a table defines, and the conditions that they or the GM leave on a character."""

from typing import Self

from msgspec import field
from msgspec.structs import replace

from tirada.language import Label
from tirada.table.cards.effects import Aspect, Duration, Effect, Span
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy.reader import Reader

MOST_POWERS = 200
"""Of one character, with its conditions."""
KINDS = (
    *("gift", "rite", "fetish", "totem", "merit", "flaw"),
    *("spell", "psychic", "tager", "asset", "drawback"),
)


class Power(Value, frozen=True):
    name: str
    kind: str = ""  # one of `KINDS`
    level: int = 0
    costs: dict[str, int] = field(default_factory=dict)  # by pool
    roll: str = ""  # as it was typed, since it may name whoever its target turns out to be
    effects: tuple[Effect, ...] = ()
    duration: Duration = Duration()
    reflexive: bool = False
    origin: str = ""  # who learns it most easily: breeds, auspices or tribes
    description: str = ""

    @property
    def is_always_on(self) -> bool:
        return self.duration.span is Span.ALWAYS and not (self.costs or self.roll)


def traits_in(effects: tuple[Effect, ...]) -> tuple[str, ...]:
    subjects = (each.subject for each in effects if each.aspect is not Aspect.TEXT)
    return tuple(it.removeprefix("trait:") for it in subjects if it.startswith("trait:"))


class Powers(Record, frozen=True, tag="powers"):
    """By character."""

    powers: tuple[Power, ...] = ()

    def traits_used(self) -> tuple[str, ...]:
        return tuple(key for each in self.powers for key in traits_in(each.effects))


class LibraryPower(Record, frozen=True, tag="library_power"):
    """One that any character can be given by its name."""

    scope = Scope.TABLE
    power: Power
    hidden: bool = False

    @property
    def kind(self) -> str:
        return "power"

    @property
    def name(self) -> str:
        return self.power.name

    def shown_to(self, reader: Reader) -> Self | None:
        return None if self.hidden else self

    def traits_used(self) -> tuple[str, ...]:
        return traits_in(self.power.effects)


class Condition(Value, frozen=True):
    name: Label
    effects: tuple[Effect, ...] = ()  # each with its amount settled
    left: Duration = Duration()
    scene: str = ""  # where it began
    hidden: bool = False
    by_power: bool = False  # so that naming a power after the GM's condition does not lift it


class Conditions(Record, frozen=True, tag="conditions"):
    """By character."""

    scope = Scope.CHARACTER
    conditions: tuple[Condition, ...] = ()

    def shown_to(self, reader: Reader) -> Self | None:
        """Anyone can tell that it is dazzled. By how much is on its sheet."""
        shown = [replace(each, scene="") for each in self.conditions if not each.hidden]
        if not reader.reads(self.id):
            shown = [replace(each, effects=()) for each in shown]
        return replace(self, conditions=tuple(shown)) if shown else None

    def traits_used(self) -> tuple[str, ...]:
        return tuple(key for each in self.conditions for key in traits_in(each.effects))


class Casting(Value, frozen=True):
    """What one use of a power comes to, with its latest result."""

    cause: str  # the post or the task that it follows
    power: str
    effects: tuple[Effect, ...]  # each with its amount settled. None when it failed
    duration: Duration
    rolled: dict[int, int] = field(default_factory=dict)  # by effect: its dice, rolled once
    given: dict[str, dict[int, int]] = field(default_factory=dict)  # by target and effect, so far


class LastCasting(Record, frozen=True, tag="last_casting"):
    """By character: kept so that its effects can follow a result that Drama changes."""

    versioned = False
    casting: Casting

    def shown_to(self, reader: Reader) -> None:
        return None
