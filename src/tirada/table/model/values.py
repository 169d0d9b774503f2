"""The bases of everything that a table stores."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, ClassVar, Self

import msgspec


class Value(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable and stored as JSON. A field added after a release needs a default."""


class Scope(Enum):
    """Who may know of a record besides the GMs, going by what its id is the id of."""

    TABLE = auto()  # every member
    SCENE = auto()  # whoever sees that scene
    CHARACTER = auto()  # whoever knows of that character
    SHEET = auto()  # whoever reads that character's sheet


class AnyRecord:
    """The type of a stored field that holds any record. The codec finds its class by its tag."""

    __slots__ = ()
    id: str
    undoable: ClassVar[bool] = True
    scope: ClassVar[Scope] = Scope.SHEET  # the narrowest, so a new record is secret unless it says
    versioned: ClassVar[bool] = True  # whoever misses a change to it keeps the version before

    def shown_to(self, reader: Any) -> Self | None:
        """What someone within its scope may know of it. The gate gives it a `Reader`."""
        return self

    def keeper(self) -> str | None:
        """The member who keeps it to themselves, even from the GMs."""
        return None

    def without_words(self) -> Self:
        """As the log keeps it once its keeper's account is deleted."""
        return self

    def with_posts(self, change: Callable[[Any], Any]) -> Self:
        """The same, with each post that it holds put through that function."""
        return self

    def companions(self) -> tuple[str | None, ...]:
        """The characters who are seen whenever this record's is, as a pilot's mecha is."""
        return ()

    def traits_used(self) -> tuple[str, ...]:
        """Whoever sees this record knows that those traits exist."""
        return ()


class Record(Value, AnyRecord, frozen=True):
    """One piece of a table's state, replaced whole when it changes.

    Each subclass has a unique `tag`. Records are cut finely, so that undoing one change
    never takes an unrelated one with it.
    """

    id: str


class Setting(Record, frozen=True):
    """A record that is not game state, which undo leaves alone."""

    undoable: ClassVar[bool] = False
