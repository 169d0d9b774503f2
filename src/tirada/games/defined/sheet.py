"""A sheet in a game that a file defines, and what its traits and tracks come to."""

from msgspec import field
from msgspec.structs import replace

from tirada.dice.formulas import Formula, Values
from tirada.games.defined.file.definition import Definition, GameFile
from tirada.games.defined.file.reading import read
from tirada.language import Refusal
from tirada.table.cards.effects import Occasion
from tirada.table.effects import modifiers
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import TABLE
from tirada.table.model.values import Record, Scope
from tirada.table.secrecy.reader import Reader

_LARGEST = 999_999


class Sheet(Record, frozen=True, tag="defined.sheet"):
    """What the file no longer names stays here, and comes back if it does."""

    scope = Scope.CHARACTER
    numbers: dict[str, int] = field(default_factory=dict)  # traits and tracks
    texts: dict[str, str] = field(default_factory=dict)
    own: dict[str, str] = field(default_factory=dict)  # the names of free-form fields, by key
    xp: int = 0
    seen_as: str = ""  # its level of damage, for whoever cannot read it

    def shown_to(self, reader: Reader) -> "Sheet":
        if reader.reads(self.id):
            return self
        return Sheet(self.id, seen_as=level(definition_at(reader), self))


def definition_at(table: Lookup) -> Definition:
    file = table.get(GameFile, TABLE)
    return read(file.text) if file else Definition()


def sheet_of(view: Lookup, id: str) -> Sheet:
    """A character from before its table had sheets has none stored."""
    return view.get(Sheet, id) or Sheet(id)


def worked_out(formula: Formula, values: Values) -> int:
    """A sheet is drawn whatever is on it, so what cannot be worked out is 0."""
    try:
        return max(-_LARGEST, min(formula(values), _LARGEST))
    except Refusal:
        return 0


def base_values(game: Definition, sheet: Sheet) -> dict[str, int]:
    """Traits as they are written or derived, and tracks as they stand."""
    values = {key: sheet.numbers.get(key, each.start) for key, each in game.traits.items()}
    values |= {key: sheet.numbers[key] for key in sheet.own if key in sheet.numbers}
    for key in game.derived:
        if key not in sheet.numbers and (formula := game.traits[key].derived):
            values[key] = worked_out(formula, values)
    for key, track in game.tracks.items():
        most = most_of(game, key, values)
        values[key] = max(0, min(sheet.numbers.get(key, 0 if track.fills else most), most))
    return values


def most_of(game: Definition, track: str, base: Values) -> int:
    return max(0, worked_out(game.tracks[track].most, base))


def values_now(view: Lookup, game: Definition, sheet: Sheet) -> dict[str, int]:
    values = base_values(game, sheet)
    for each in modifiers.modifiers_for(view, sheet.id, Occasion(traits=tuple(values))):
        values[each.subject.removeprefix("trait:")] += each.amount
    return values


def as_rolled(game: Definition, trait: str, values: Values) -> int:
    value = values.get(trait, 0)
    formula = game.traits[trait].rolls_as if trait in game.traits else None
    return worked_out(formula, {**values, "value": value}) if formula else value


def with_number(sheet: Sheet, key: str, value: int) -> Sheet:
    return replace(sheet, numbers={**sheet.numbers, key: value})


def level(game: Definition, sheet: Sheet) -> str:
    harmed = {key: each for key, each in game.tracks.items() if each.takes_damage}
    values, found = base_values(game, sheet) if harmed else {}, "unhurt"
    for key, track in harmed.items():
        most = most_of(game, key, values)
        damage = values[key] if track.fills else most - values[key]
        if damage and damage == most:
            return "down"
        found = "hurt" if damage else found
    return sheet.seen_as or found
