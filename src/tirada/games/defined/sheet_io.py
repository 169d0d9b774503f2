"""The sheets of a game's file in other files."""

from typing import Any

from tirada.games.defined.file.definition import Definition
from tirada.games.defined.sheet import sheet_of
from tirada.language import Label, Refusal, phrase
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import quoted, spellings, valid_name
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    Jargon,
    Omission,
    SheetIO,
    cite,
    each_of,
    tried,
)


class _FreeFields(Fields):
    """Whatever a file of Tirada's own names becomes a field."""

    def need(self, name: str) -> str:
        if self.key_of(name) is None:
            self.add(name, valid_name(name, forbidden='"'))
        return super().need(name)

    def claim(self, source: Label, key: str, value: Label) -> Claim:
        subject = self.labels[key]
        subject = f"{quoted(subject)}:" if isinstance(subject, str) else subject
        return Claim(source, key, subject, f"= {value}")


class DefinedSheetIO(SheetIO):
    def __init__(self, game: Definition) -> None:
        self._game = game
        self.jargon = Jargon(
            titles=spellings(game.name) if game.name else (), unkept=(), of_gear=""
        )
        self.worded = tuple(game.texts)
        self.is_free_form = not game.traits
        self.derived = tuple(game.derived)

    def fields(self, view: View, character: Character) -> Fields:
        labels = {**self._game.labels, **sheet_of(view, character.id).own, "xp": phrase("sheet.xp")}
        return (_FreeFields if self.is_free_form else Fields)(labels, [("px", "xp")])

    def details(self, view: View, character: Character) -> dict[str, Any]:
        written = sheet_of(view, character.id).numbers
        return {"fixed": [key for key in self.derived if key in written]}

    def read_detail(self, fields: Fields, name: str, value: object, document: Any) -> Findings:
        if name in ("tracks", "texts"):
            yield from each_of(name, value, fields.number if name == "tracks" else fields.text)
        elif name == "xp":
            yield tried(name, value, fields.number, name)
        elif name != "dead":
            yield Omission(cite(name, value), phrase("sheet_file.no_place"))

    def read_fraction(self, key: str, first: int, second: int) -> dict[str, int]:
        trait = self._game.traits.get(key)
        is_out_of = key in self._game.tracks or (trait and trait.range[1] == second)
        return {key: first} if is_out_of and first <= second else {}

    def read_specialty(self, fields: Fields, source: str, key: str, text: str) -> Claim:
        raise Refusal("sheet_file.aside")
