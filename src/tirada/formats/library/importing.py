"""A file, tried entry by entry on a copy of the table, and the one entry that would save it."""

import json
from collections import defaultdict
from dataclasses import dataclass

from tirada.formats.library import document, spreadsheets
from tirada.formats.library.document import Row
from tirada.formats.sheets import documents, office
from tirada.formats.sheets.encodings import decode
from tirada.formats.sheets.importing import shown
from tirada.formats.sheets.office.contents import Kind
from tirada.language import Label, Language, Refusal, normalized, phrase, say
from tirada.table.cards.library import Part, Shelved
from tirada.table.characters.skills import Skill
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.engine.dispatch import MOST_IMPORTED_PARTS, within_limit
from tirada.table.filing import creatures, library
from tirada.table.model.events import Entry
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Member
from tirada.table.model.state import State
from tirada.table.syntax.words import Words, quoted, spelling_of, valid_name
from tirada.table.system.sheet_io import Omission, as_text

_ORDER = {"skill": 0, "creature": 2}  # a creature may take anything that comes with it
_LONGEST_SOURCE = 100

Opened = str | list[tuple[str, spreadsheets.Rows]]
"""A file's text, or a workbook's tabs."""


@dataclass(frozen=True, slots=True)
class Understood:
    kind: str
    text: Label
    replaces: bool = False
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Import:
    understood: tuple[Understood, ...]
    omissions: tuple[Omission, ...]
    file: str  # all that was understood, to be sent back and saved
    skills: tuple[Row, ...]
    changes: tuple[Shelved, ...]


def rehearse(view: View, data: bytes | Opened, sources: Sources) -> Import:
    """What a GM's import would do. Nothing is changed."""
    draft = Draft(view.state, view.member, view.scene, sources)
    rows, omissions = _agreed(_read(view, opened(data)))
    shelf = _Shelf(draft)
    understood, accepted, skills, changes = [], [], [], []
    for row in sorted(rows, key=lambda each: _ORDER.get(each.kind, 1)):
        try:
            if row.kind == "skill":
                skills += [row] if _add_skill(draft, row) else []
                understood.append(Understood(row.kind, row.name))
            else:
                entry = _entry(draft, row)
                old, new = shelf.old(entry.kind, entry.name), shelf.add(entry, row.hidden)
                is_change = new != old
                changes += [new] if is_change else []
                text = library.described(draft, entry)
                understood.append(
                    Understood(row.kind, text, is_change and old is not None, new.hidden)
                )
            accepted.append(row)
        except Refusal as refusal:
            omissions.append(Omission(row.name, refusal.phrase))
    listed = {}
    for each in omissions:
        source = shown(say(each.source, Language.ENGLISH), _LONGEST_SOURCE)
        listed[source, each.reason.key] = Omission(source, each.reason)
    if not understood and not listed:
        raise Refusal("library_file.empty")
    file = json.dumps(document.holding(view, accepted), ensure_ascii=False)
    return Import(tuple(understood), tuple(listed.values()), file, tuple(skills), tuple(changes))


def rehearse_at(
    state: State, member: Member, scene: str, data: Opened, sources: Sources, **_: object
) -> Import:
    """As `rehearse`, from what can be sent to another process."""
    return rehearse(dispatch.view_of(state, member, scene), data, sources)


def save(view: View, found: Import, sources: Sources) -> Entry | None:
    """On the table as it is now. It is one step, which undo takes back."""
    if not view.member.is_gm:
        raise Refusal("access.gm_only")
    if view.scene.closed:
        raise Refusal("scene.is_closed")
    draft = Draft(view.state, view.member, view.scene, sources)
    for row in found.skills:
        _add_skill(draft, row)
    shelf = _Shelf(draft)
    count = sum(shelf.old(it.kind, it.name) != shelf.add(it, it.hidden) for it in found.changes)
    if count:
        draft.post(Notice(phrase("library.imported", count=count)), audience=GM_ONLY)
    draft.undoable = True
    return draft.entry()


class _Shelf:
    """The library by name, for many changes in a row."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._held = {(it.kind, spelling_of(it.name)): it for it in library.entries(draft)}

    def old(self, kind: str, name: str) -> Shelved | None:
        return self._held.get((kind, spelling_of(name)))

    def add(self, entry: Shelved, hidden: bool) -> Shelved:
        """One that was hidden stays so."""
        old = self.old(entry.kind, entry.name)
        new = library.shelve(self._draft, old, entry, hidden or bool(old and old.hidden))
        self._held[new.kind, spelling_of(new.name)] = new
        return new


def opened(data: bytes | Opened) -> Opened:
    if not isinstance(data, bytes):
        return data
    if (kind := office.kind_of(data)) is None:
        return decode(data)
    if kind is not Kind.SPREADSHEET:
        raise Refusal("library_file.not_one")
    return office.read(Kind.CELLS, data).tabs


def _read(view: View, data: Opened) -> list[Row | Omission]:
    if not isinstance(data, str):
        return spreadsheets.read(view, data)
    text = data.replace("\ufeff", "")
    if not text.strip():
        raise Refusal("library_file.empty")
    if (source := documents.json_in(text)) is None:
        return spreadsheets.read(view, [("", spreadsheets.rows_in(text))])
    try:
        parsed = documents.parse(source)
    except Refusal as refusal:
        if refusal.phrase.key != "sheet_file.bad_json":
            raise Refusal("library_file.not_one") from None
        raise Refusal("library_file.cut", cause=refusal.phrase) from None
    return document.read(view, parsed)


def _agreed(found: list[Row | Omission]) -> tuple[list[Row], list[Omission]]:
    """One row for each entry, and none for one on which the file contradicts itself."""
    omissions, by_name = [], defaultdict(list)
    for each in found:
        if isinstance(each, Omission):
            omissions.append(each)
        else:
            by_name[each.kind, spelling_of(each.name)].append(each)
    rows = []
    for first, *others in by_name.values():
        if all(each == first for each in others):
            rows.append(first)
        else:
            omissions.append(Omission(first.name, phrase("sheet_file.conflict")))
    return rows, omissions


def _entry(draft: Draft, row: Row) -> Shelved:
    name = valid_name(_text(row.name), forbidden="")
    if row.kind not in library.kinds(draft):
        raise Refusal("library_file.which_kind")
    if row.kind != "creature":
        return library.read_entry(draft, row.kind, name, Words(_text(row.terms)))
    if len(row.parts) > MOST_IMPORTED_PARTS:
        raise Refusal("sheet.too_many", limit=MOST_IMPORTED_PARTS)
    parts = [Part("sheet", row.terms), *row.parts]
    return creatures.defined(
        draft, name, row.vehicle, (Part(it.command, _text(it.text)) for it in parts)
    )


def _text(text: str) -> str:
    return normalized("NFC", as_text(within_limit(text)))


def _add_skill(draft: Draft, row: Row) -> bool:
    """Unless the table has it."""
    name = _text(row.name)
    if any(spelling_of(each.name) == spelling_of(name) for each in draft.all(Skill).values()):
        return False
    attribute = f": {quoted(' '.join(_text(row.terms).split()))}" if row.terms else ""
    hidden = "hidden " if row.hidden else ""
    dispatch.read(draft, f"/skill {hidden}{quoted(valid_name(name))}{attribute}")
    return True
