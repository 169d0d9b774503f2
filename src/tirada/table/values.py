"""The bases of everything that a table stores."""

from typing import ClassVar

import msgspec


class Value(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable and stored as JSON. A field added after a release needs a default."""


class AnyRecord:
    """The type of a stored field that holds any record. The codec finds its class by its tag."""

    __slots__ = ()
    id: str
    undoable: ClassVar[bool] = True


class Record(Value, AnyRecord, frozen=True):
    """One piece of a table's state, replaced whole when it changes.

    Each subclass has a unique `tag`. Records are cut finely, so that undoing one change
    never takes an unrelated one with it.
    """

    id: str


class Setting(Record, frozen=True):
    """A record that is not game state, which undo leaves alone."""

    undoable: ClassVar[bool] = False
