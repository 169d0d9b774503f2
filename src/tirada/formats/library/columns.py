"""From a row's cells, under their headings, to the words that define an entry."""

import re
from collections.abc import Iterator

from tirada.formats.library.document import Row
from tirada.formats.sheets.office.contents import TICKED, UNTICKED
from tirada.language import Refusal, fold, phrase
from tirada.table.cards.library import Part
from tirada.table.cards.powers import KINDS as POWER_KINDS
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.rolls.reading.power_rolls import TERMS
from tirada.table.syntax.words import QUOTED, Words, quoted, spellings
from tirada.table.system.game import game_of, sheets_of
from tirada.table.system.sheet_io import Omission, squeezed


def _meaning(**groups: str) -> dict[str, str]:
    return {word: key for key, words in groups.items() for word in words.split()}


KINDS = _meaning(
    power="poder poderes power powers",
    weapon="arma armas weapon weapons",
    armor="armadura armaduras armor armour",
    creature="criatura criaturas creature creatures pnj pnjs npc npcs monstruo monstruos monster",
    mech="mecha mechas mech mechs",
    gift="dones gifts",
    rite="ritos rites",
    fetish="fetiches fetishes",
    spell="hechizos spells",
    merit="meritos merits ventaja ventajas asset assets",
    flaw="defectos flaws desventaja desventajas drawback drawbacks",
) | {squeezed(name): key for key in POWER_KINDS for name in spellings(phrase(f"power.kind.{key}"))}

_HEADINGS = _meaning(
    name="nombre name",
    kind="tipo type kind clase class categoria category",
    hidden="oculto oculta hidden secreto secreta secret",
    effect="efectos effects",
    description="descripcion description notas notes texto text",
    difficulty="dificultad difficulty dif diff",
    bare="habilidad skill ability tipodedano damagetype harm impacto impact escala scale",
    traits="rasgos traits stats caracteristicas",
    system="sistema sistemas system systems",
    terms="datos terms definicion definition",
)
_YES = ("si", "yes", "x", "true", "verdadero", TICKED, "✓")
_NO = ("no", "false", "falso", UNTICKED)
_ITEM = re.compile(rf"(?:{QUOTED}|[^;\n])+")
_BEFORE_COST = re.compile(r", *(?=[0-9])")
_NUMBERED = re.compile(r"[0-9]+\Z")
_SUMS = ("total", "totales", "totals")  # a spreadsheet's last row
_PARTS = ("power", "weapon", "armor", "system")

Cells = list[tuple[str, str]]
"""A row's filled cells, each after its heading."""


def is_header(cells: list[str], is_first: bool = True) -> bool:
    """It names the column of names. `Arma` may, and is also a value in the column of kinds."""
    words = [word for word in map(squeezed, cells) if word]
    if any(_HEADINGS.get(word) == "name" for word in words):
        return True
    has_numbers = any(word.isdigit() for word in words)
    has_headings = any(word in _HEADINGS or TERMS.get(word) for word in words[1:])
    return len(words) > 1 and words[0] in KINDS and not has_numbers and (is_first or has_headings)


class Columns:
    def __init__(self, view: View, headings: list[str]) -> None:
        self._gear = {each.key: each.terms for each in game_of(view).gear}
        transfer = sheets_of(view).sheet_io()
        self._fields = {
            kind: transfer.fields(view, Character("", "", vehicle=kind == "mech"))
            for kind in ("creature", "mech")
        }
        self._headings = [" ".join(each.split()).rstrip(":*") for each in headings]
        roles = [_role(each) for each in headings]
        first = next(place for place, each in enumerate(headings) if squeezed(each))
        self._name = roles.index("name") if "name" in roles else first
        self._kind = KINDS.get(squeezed(headings[self._name]), "")

    def read(self, cells: list[str], kind: str) -> Iterator[Row | Omission]:
        name = cells[self._name] if self._name < len(cells) else ""
        pairs = enumerate(zip(self._headings, cells, strict=False))
        filled = [pair for place, pair in pairs if pair[1] and place != self._name]
        try:
            if not name or any(cells[len(self._headings) :]):
                raise Refusal("library_file.extra_cells" if name else "library_file.no_name")
            yield from self._entry(name, filled, self._kind or kind)
        except Refusal as refusal:
            yield Omission(name or ", ".join(filter(None, cells)), refusal.phrase)

    def _entry(self, name: str, cells: Cells, kind: str) -> Iterator[Row | Omission]:
        hidden = any(_flag(cell) for heading, cell in cells if _role(heading) == "hidden")
        said = [it for it in cells if _role(it[0]) == "kind" and squeezed(it[1]) in KINDS]
        cells = [each for each in cells if each not in said and _role(each[0]) != "hidden"]
        if not said and squeezed(name) in _SUMS:
            raise Refusal("library_file.which_kind")
        kind = KINDS[squeezed(said[-1][1])] if said else kind or self._likeliest(cells)
        parts = [(heading, self._parts(kind, heading, cell)) for heading, cell in cells]
        for heading in (heading for heading, found in parts if found is None):
            yield Omission(heading or name, phrase("sheet_file.column"))
        found = [part for _, each in parts for part in each or ()]
        if kind in self._fields:
            yield Row("creature", name, vehicle=kind == "mech", parts=tuple(found))
            return
        texts = {
            key: [it.text for it in found if it.command == key]
            for key in ("", "roll", "dif", "text")
        }
        terms = [f"kind {kind}"] if kind in POWER_KINDS else []
        terms += texts[""]
        terms += (
            [" ".join([*texts["roll"], *texts["dif"]])] if texts["roll"] or texts["dif"] else []
        )
        terms += [f"description {' '.join(texts['text'])}"] if texts["text"] else []
        yield Row(kind if kind in self._gear else "power", name, ", ".join(terms), hidden)

    def _likeliest(self, cells: Cells) -> str:
        """The only kind that has a place for the most of them."""
        if any(_role(heading) == "kind" for heading, _ in cells):
            raise Refusal("library_file.which_kind")
        fits = {
            kind: sum(self._parts(kind, *each) is not None for each in cells)
            for kind in ("power", *self._gear, "creature")
        }
        best = [kind for kind, count in fits.items() if count == max(fits.values())]
        if len(best) > 1:
            raise Refusal("library_file.which_kind")
        return best[0]

    def _parts(self, kind: str, heading: str, cell: str) -> list[Part] | None:
        """None if that kind has no place for the column."""
        if _role(heading) not in ("description", "terms"):
            cell = cell.removesuffix(".")
        if kind in self._fields:
            return self._of_creature(kind, heading, cell)
        if _role(heading) == "terms":
            return [Part("", cell)]
        if kind in self._gear:
            terms = self._of_gear(kind, heading, cell)
            return None if terms is None else [Part("", each) for each in terms]
        return _of_power(heading, cell)

    def _of_gear(self, kind: str, heading: str, cell: str) -> list[str] | None:
        if _role(heading) in ("bare", "kind"):
            return [cell] if kind == "weapon" else None
        if self._gear[kind].get(heading) is None:
            return None
        return [heading] * _flag(cell) if fold(cell) in _YES + _NO else [f"{heading} {cell}"]

    def _of_creature(self, kind: str, heading: str, cell: str) -> list[Part] | None:
        role, fields = _role(heading), self._fields[kind]
        if key := fields.key_of(heading):
            return [Part("sheet", f"{spellings(fields.labels[key])[0]} {cell}")]
        if role in ("traits", "terms"):
            return [Part("sheet", each) for each in _items(cell)]
        if role == "description":
            return [Part("notes", f"change: {cell}")]
        part = KINDS.get(squeezed(heading), role)
        if part := "power" if part in POWER_KINDS else part if part in _PARTS else "":
            return [Part(part, each) for item in _items(cell) for each in _named(item)]
        return None


def _of_power(heading: str, cell: str) -> list[Part] | None:
    role = _role(heading) or TERMS.get(_NUMBERED.sub("", heading).strip())
    match role:
        case "description":
            return [Part("text", cell)]
        case "roll":
            return [Part("roll", f"roll {cell}")]
        case "difficulty":
            return [Part("dif", f"dif {cell}")]
        case "effect" | "cost":
            items = _items(_BEFORE_COST.sub(";", cell) if role == "cost" else cell)
            return [Part("", f"{role} {each}") for each in items]
        case "reflexive":
            return [Part("", role)] * _flag(cell)
        case "origin":
            return [Part("", f"origin {quoted(cell)}")]
        case "level" | "lasts":
            return [Part("", f"{role} {cell}")]
    return None


def _role(heading: str) -> str:
    return _HEADINGS.get(squeezed(heading), "")


def _items(cell: str) -> list[str]:
    return [each.strip() for each in _ITEM.findall(cell) if each.strip()]


def _named(item: str) -> list[str]:
    """`Garra, Cola` names two in the library, and `Garra, Pelea, daño 2` defines one."""
    words, names = Words(item), []
    if any(each.folded.isdigit() or TERMS.get(each.folded) for each in words.tokens):
        return [item]
    while not words.done:
        names.append(quoted(words.until(",")))
        words.take(",")
    return names


def _flag(cell: str) -> bool:
    if fold(cell) not in (*_YES, *_NO, "0", "1"):
        raise Refusal("library_file.yes_or_no", text=cell[:40])
    return fold(cell) in (*_YES, "1")
