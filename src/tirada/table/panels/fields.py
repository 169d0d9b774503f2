"""Fields that several forms share."""

from collections.abc import Iterable

from tirada.language import Label
from tirada.table.layout import Choice, Field, Input
from tirada.table.records import Character


def quoted(name: str) -> str:
    return f'"{name}"'


def names_field(
    label: Label,
    characters: Iterable[Character],
    pattern: str,
    ticked: Iterable[Character] = (),
    required: bool = True,
) -> Field:
    choices = tuple(Choice(each.name, quoted(each.name)) for each in characters)
    value = ", ".join(quoted(each.name) for each in ticked)
    return Field(label, pattern, Input.SEVERAL, value, choices, required)


def choice_field(
    label: Label, pattern: str, choices: Iterable[tuple[Label, Label]], value: str = ""
) -> Field:
    listed = tuple(Choice(*each) for each in choices)
    return Field(label, pattern, Input.CHOICE, value, listed)


def number_field(
    label: Label, pattern: str, value: int | None = None, required: bool = False
) -> Field:
    return Field(
        label, pattern, Input.NUMBER, "" if value is None else str(value), required=required
    )


def toggle(label: Label, pattern: str, on: bool = False) -> Field:
    return Field(label, pattern, Input.TOGGLE, "on" if on else "")
