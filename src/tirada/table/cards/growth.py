"""A character being made, and the experience that it earns and spends afterwards."""

from msgspec import field

from tirada.language import Label
from tirada.table.cards.powers import Power
from tirada.table.model.values import Record, Setting, Value


class Creation(Setting, frozen=True, tag="creation"):
    """By character: a draft, which reaches the sheet when it is approved."""

    step: int = 0
    options: dict[str, str] = field(default_factory=dict)
    # From each starting value, so that a change of auspice keeps what was bought on top of it.
    moved: dict[str, int] = field(default_factory=dict)
    powers: tuple[Power, ...] = ()
    waived: tuple[str, ...] = ()  # budgets


class Approved(Record, frozen=True, tag="approved"):
    """By character: its player pays for what they raise."""


class Booking(Value, frozen=True):
    episode: int
    points: int
    what: Label = ""


class ExperienceLedger(Record, frozen=True, tag="experience_ledger"):
    """By character, oldest first."""

    bookings: tuple[Booking, ...] = ()
