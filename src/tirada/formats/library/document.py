"""A library as Tirada's own JSON. Each entry holds the words that one would type."""

from collections.abc import Iterator
from typing import Any

import msgspec

from tirada.language import Refusal, phrase
from tirada.table.cards.library import LibraryCreature, LibraryGear, Part, Shelved
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.filing import library
from tirada.table.system.sheet_io import Omission, cite, shaped, squeezed

FORMAT = "tirada-library"
VERSION = 1


class Row(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: str  # one of the library's, or `skill` for one of the table's own that an entry names
    name: str
    terms: str = ""
    hidden: bool = False
    vehicle: bool = False
    parts: tuple[Part, ...] = ()


def export(view: View) -> dict[str, Any]:
    """For a GM."""
    rows = [_row(view, each) for each in library.entries(view)]
    texts = (text for row in rows for text in (row.terms, *(part.text for part in row.parts)))
    used = [view.need(Skill, key) for key in library.skills_in(view, " , ".join(texts))]
    skills = [Row("skill", it.name, it.attribute or "", bool(it.hidden or it.scene)) for it in used]
    return holding(view, skills + rows)


def holding(view: View, rows: list[Row]) -> dict[str, Any]:
    entries = msgspec.to_builtins(rows)
    return {"format": FORMAT, "version": VERSION, "game": view.game.id, "entries": entries}


def _row(view: View, entry: Shelved) -> Row:
    if isinstance(entry, LibraryCreature):
        return Row(entry.kind, entry.name, vehicle=entry.vehicle, parts=entry.parts)
    terms = entry.terms if isinstance(entry, LibraryGear) else wording.typed(view, entry.power)
    return Row(entry.kind, entry.name, terms, entry.hidden)


def read(view: View, document: object) -> list[Row | Omission]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal("library_file.not_one")
    if str(document.get("version")) not in (str(VERSION), f"{VERSION}.0"):
        raise Refusal("library_file.other_version", version=VERSION)
    if squeezed(str(document.get("game"))) != squeezed(view.game.id):
        raise Refusal("library_file.other_game", game=view.game.name)
    if not isinstance(entries := document.get("entries"), list):
        raise Refusal("library_file.not_one")
    return [found for each in within_limit(entries) for found in _read_row(each)]


def within_limit(rows: list[Any]) -> list[Any]:
    """There is room for titles, headers and skills."""
    if len(rows) > 2 * library.MOST_IN_LIBRARY:
        raise Refusal("library_file.too_many", limit=library.MOST_IN_LIBRARY)
    return rows


def _read_row(value: object) -> Iterator[Row | Omission]:
    """A field that has no place is listed, and its entry still comes in."""
    fields = value if isinstance(value, dict) else {}
    try:
        row = shaped({name: it for name, it in fields.items() if it is not None}, Row)
    except Refusal as refusal:
        yield Omission(cite("entries", value), refusal.phrase)
        return
    yield msgspec.structs.replace(row, kind=squeezed(row.kind))
    for name in (each for each in fields if each not in Row.__struct_fields__):
        yield Omission(f"entries.{name}", phrase("sheet_file.no_place"))
