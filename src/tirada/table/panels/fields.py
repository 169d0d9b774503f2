"""The pieces that panels and sheets build their forms from."""

from collections.abc import Iterable

from msgspec.structs import replace

from tirada.language import Label, phrase
from tirada.table.model.layout import Block, Choice, Field, Group, Input, Prominence
from tirada.table.model.records import Character
from tirada.table.syntax.words import quoted


def folded(key: str, *blocks: Block) -> Group:
    """A closed section, named by the phrase with that key."""
    return Group(key, phrase(key), blocks, folded=True)


def essential(field: Field) -> Field:
    return replace(field, prominence=Prominence.ESSENTIAL)


def rare(field: Field) -> Field:
    return replace(field, prominence=Prominence.RARE)


def name_field(pattern: str = ' "{}":', key: str = "form.name", value: str = "") -> Field:
    return Field(phrase(key), pattern, value=value, required=True)


def names_field(
    label: Label,
    characters: Iterable[Character],
    pattern: str,
    ticked: Iterable[Character] = (),
    required: bool = True,
) -> Field:
    chosen = [each.name for each in ticked]
    choices = tuple(Choice(it.name, quoted(it.name), it.name in chosen) for it in characters)
    value = ", ".join(map(quoted, chosen))
    return Field(label, pattern, Input.SEVERAL, value, choices, required)


def choice_field(
    label: Label, pattern: str, choices: Iterable[tuple[Label, Label]], value: str = ""
) -> Field:
    listed = tuple(Choice(*each) for each in choices)
    return Field(label, pattern, Input.CHOICE, value, listed)


def number_field(
    label: Label, pattern: str, value: int | None = None, required: bool = False, empty: str = ""
) -> Field:
    shown = "" if value is None else str(value)
    return Field(label, pattern, Input.NUMBER, shown, required=required, empty=empty)


def modifier_field() -> Field:
    return number_field(phrase("attempt.modifier"), " + {}")


def toggle(label: Label, pattern: str, on: bool = False) -> Field:
    return Field(label, pattern, Input.TOGGLE, "on" if on else "")


def secret_skill_toggle() -> Field:
    return toggle(phrase("sheet.secret_skill"), " hidden")
