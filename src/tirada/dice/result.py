"""What a roll came to, with enough of its working to draw it."""

from enum import StrEnum

import msgspec

from tirada.language import Label, Phrase

FUDGE = 0
"""The `sides` of a Fudge die, whose faces are −1, 0 and 1."""


class Kind(StrEnum):
    """How the dice were read."""

    SUM = "sum"
    COUNT = "count"
    FRAMEWERK = "framewerk"
    STORYTELLER = "storyteller"


class Outcome(StrEnum):
    CRITICAL = "critical"
    SUCCESS = "success"
    FAILURE = "failure"
    FUMBLE = "fumble"
    BOTCH = "botch"


_SUCCESSES = Outcome.SUCCESS, Outcome.CRITICAL


class Mark(StrEnum):
    """What became of one die."""

    COUNTED = "counted"
    IDLE = "idle"
    DROPPED = "dropped"  # rerolled, not kept, or a success that a one cancelled
    AGAINST = "against"  # a one that cancels or fumbles


class Colour(StrEnum):
    RED = "red"
    GREEN = "green"
    BLUE = "blue"
    YELLOW = "yellow"
    PURPLE = "purple"


class Band(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A game's own name for a result."""

    key: str
    name: Label


class Die(
    msgspec.Struct,
    frozen=True,
    array_like=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    gc=False,
):
    face: int
    sides: int
    mark: Mark
    extra: bool = False  # joined the hand later: an explosion, a specialty, a Drama point
    pool: str = ""  # in a game whose hands have several
    colour: Colour | None = None


class Part(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """One named term of a sum."""

    label: Label
    value: int


class Roll(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: Kind
    hand: tuple[Die, ...]  # in the order rolled
    total: int
    difficulty: int | None = None
    outcome: Outcome | None = None
    label: str | None = None
    reading: int | None = None
    formula: str | None = None  # plain dice: the notation, and how it came to the total
    working: str | None = None
    pool: tuple[Part, ...] = ()  # what made up the number of dice
    parts: tuple[Part, ...] = ()  # what adds up to the total
    degree: Phrase | None = None
    veiled: bool = False  # the reader may see only the total and the outcome
    comparison: str = ">="  # of the total with the difficulty: also "<=" and "="
    band: Band | None = None
    rules: str = ""  # which roll of which version of a game's file it was
    given: dict[str, int] = msgspec.field(default_factory=dict)  # what its formulas were told

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple([die.face for die in self.hand])

    @property
    def target(self) -> str | None:
        return spelt_target(self.comparison, self.difficulty)

    @property
    def succeeded(self) -> bool:
        return self.outcome in _SUCCESSES


def spelt_target(comparison: str, difficulty: int | None) -> str | None:
    """A difficulty as it is shown, with its sign unless it is one to reach."""
    if difficulty is None:
        return None
    return {">=": "", "<=": "≤ ", "=": "= "}[comparison] + str(difficulty).replace("-", "−")
