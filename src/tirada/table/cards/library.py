"""What a table's library holds, besides powers. It keeps the words that one would type."""

from typing import Self, TypeAlias

from tirada.language import Label
from tirada.table.cards.powers import LibraryPower
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy.reader import Reader


class LibraryGear(Record, frozen=True, tag="library_gear"):
    scope = Scope.TABLE
    kind: str  # a `GearKind`'s key
    name: str
    terms: str
    hidden: bool = False
    skills: tuple[str, ...] = ()  # the table's own that it names

    def shown_to(self, reader: Reader) -> Self | None:
        return None if self.hidden else self

    def traits_used(self) -> tuple[str, ...]:
        return self.skills


class Part(Value, frozen=True):
    """`/COMMAND CREATURE: TEXT`."""

    command: str
    text: str


class LibraryCreature(Record, frozen=True, tag="library_creature"):
    """The GM's secret."""

    scope = Scope.TABLE
    name: str
    parts: tuple[Part, ...]
    summary: tuple[Label, ...] = ()
    vehicle: bool = False

    @property
    def kind(self) -> str:
        return "creature"

    @property
    def hidden(self) -> bool:
        return True

    def shown_to(self, reader: Reader) -> None:
        return None


Shelved: TypeAlias = LibraryPower | LibraryGear | LibraryCreature
