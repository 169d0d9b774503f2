"""What cards, sheets, trackers and answers are made of.

Games describe what to show with these blocks. The page, the terminal and the chronicles each
know how to draw a block, so none of them knows any game. A block holds only what its reader
may see: it is built behind the gate.
"""

from __future__ import annotations

from enum import StrEnum
from typing import TypeAlias

import msgspec

from tirada.dice.result import Roll
from tirada.language import Label


class Tone(StrEnum):
    PLAIN = "plain"
    QUIET = "quiet"
    STRONG = "strong"
    GOOD = "good"
    BAD = "bad"


class Text(msgspec.Struct, frozen=True):
    text: Label
    tone: Tone = Tone.PLAIN


class Tags(msgspec.Struct, frozen=True):
    """Short badges in a row: a roll's options, a dead system, a condition."""

    tags: tuple[Text, ...]


class Throw(msgspec.Struct, frozen=True):
    """A roll: its dice, its arithmetic, its total and its outcome."""

    roll: Roll
    caption: Label | None = None
    minor: bool = False  # one step among several, drawn smaller


class Meter(msgspec.Struct, frozen=True):
    """A bar. `note` stands in for "value / maximum" when given."""

    label: Label
    value: int
    maximum: int
    note: Label | None = None
    tone: Tone = Tone.PLAIN
    minimum: int = 0  # below zero in a tug of war


class Dots(msgspec.Struct, frozen=True):
    """A rating, as filled and empty dots.

    `edit` is the command that sets it, with `{}` for the new value. Tapping the label adds it
    to the roll builder of the same panel when `pick` is true.
    """

    label: Label
    value: int
    maximum: int
    minimum: int = 0
    edit: str | None = None
    pick: bool = False
    note: Label | None = None
    is_number: bool = False  # too large for dots, or below zero

    def __post_init__(self) -> None:
        # No command sets such a rating, but a forged archive can, and each dot is drawn.
        if not self.is_number and max(abs(self.value), self.maximum) > 1000:
            raise ValueError("a rating has too many dots")


class Box(msgspec.Struct, frozen=True):
    label: Label
    note: Label = ""
    fill: int = 0  # 0 empty, 1 a slash, 2 a cross, 3 a star
    meaning: Label | None = None  # the fill in words


class Track(msgspec.Struct, frozen=True):
    """A row of wound boxes."""

    label: Label
    boxes: tuple[Box, ...]


class Grid(msgspec.Struct, frozen=True):
    """A table. With no header, the first cell of each row names the others."""

    rows: tuple[tuple[Label, ...], ...]
    header: tuple[Label, ...] = ()


class Bar(msgspec.Struct, frozen=True):
    label: str
    chance: float
    marked: bool = False  # at or past the difficulty


class Chart(msgspec.Struct, frozen=True):
    """A distribution. `threshold` names the line before the first marked bar."""

    label: Label
    bars: tuple[Bar, ...]
    threshold: Label | None = None


class Button(msgspec.Struct, frozen=True):
    """Sends a command that one could type, or with `draft` puts it in the composer."""

    label: Label
    command: Label
    tone: Tone = Tone.PLAIN
    draft: bool = False
    pressed: bool | None = None  # one of a set of choices, and whether it is the current one
    warning: Label | None = None  # what else it does, which the page says before it asks


class Buttons(msgspec.Struct, frozen=True):
    buttons: tuple[Button, ...]
    label: Label | None = None


class Input(StrEnum):
    TEXT = "text"
    LINES = "lines"  # text with line breaks, which only the last field can hold
    NUMBER = "number"
    DATE = "date"  # as 2027-01-31
    TOGGLE = "toggle"  # gives its pattern when on; any `value` means that it starts on
    CHOICE = "choice"  # one of `choices`
    SEVERAL = "several"  # any of `choices`, in the order ticked, joined by ", "
    TRAIT = "trait"  # text, which tapping a trait replaces
    TRAITS = "traits"  # text, where tapping traits adds and removes them, joined by " + "


class Prominence(StrEnum):
    ESSENTIAL = "essential"  # in view even in the roll builder, which has room for little else
    USUAL = "usual"
    RARE = "rare"  # folded away under "More options"


class Choice(msgspec.Struct, frozen=True):
    label: Label
    value: Label
    ticked: bool = False  # at the start, in a field that takes several


class Field(msgspec.Struct, frozen=True):
    """Gives `pattern` with its value in place of `{}`, or `empty` when it has none.

    In place of `"{}"` it gives the value as `words.quoted` would, so that any text stays text.
    """

    label: Label
    pattern: str = "{}"
    input: Input = Input.TEXT
    value: str = ""  # a choice with none starts at the first
    choices: tuple[Choice, ...] = ()
    required: bool = False
    prominence: Prominence = Prominence.USUAL
    empty: str = ""


class Form(msgspec.Struct, frozen=True):
    """Sends `command` followed by what each field gives, in order, with nothing between.

    With `preview`, the same fields after that other command are asked as the form is filled in,
    and the answer is shown in the form.
    """

    command: str
    fields: tuple[Field, ...]
    submit: Label
    preview: str | None = None
    preview_from: int = 0  # the fields before this one are left out of the preview


class Group(msgspec.Struct, frozen=True):
    """A titled section. `key` is stable, so that the page keeps it open across updates."""

    key: str
    title: Label
    blocks: tuple[Block, ...]
    note: Label | None = None
    folded: bool = False  # shown closed until it is tapped
    current: bool = False  # the combatant whose turn it is


Block: TypeAlias = (
    Text | Tags | Throw | Meter | Dots | Track | Grid | Chart | Buttons | Form | Group
)
Blocks: TypeAlias = tuple[Block, ...]
