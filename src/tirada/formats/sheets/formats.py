"""Choosing a file's reader by what the file holds."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from tirada.formats.sheets import documents, office
from tirada.formats.sheets.encodings import decode
from tirada.formats.sheets.limits import MOST_FINDINGS
from tirada.formats.sheets.office.contents import Contents, Kind
from tirada.formats.sheets.written import free_form, page_layout
from tirada.formats.sheets.written.labels import Labels
from tirada.formats.sheets.written.plain_text import PlainText
from tirada.language import Refusal, phrase
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.system.game import sheets_of
from tirada.table.system.sheet_io import Claim, Findings, Omission

Read = tuple[str | None, list[Claim | Omission]]
"""The name that a file gives, and all else that it says."""
Reader = Callable[[View, Character], Read]


def reader_of(data: bytes | str) -> Reader:
    """For a file's bytes, or for text that was pasted."""
    if isinstance(data, bytes) and (kind := office.kind_of(data)):
        return partial(_read_text, office.read(kind, data), kind)
    text = (decode(data) if isinstance(data, bytes) else data).replace("\ufeff", "")
    if not text.strip():
        raise Refusal("sheet_file.empty")
    if (source := documents.json_in(text)) is not None:
        return partial(_read_json, documents.parse(source))
    return partial(_read_text, Contents([text]), None)


def _read_json(document: object, view: View, character: Character) -> Read:
    name, findings = documents.read(view, character, document)
    return name, _within_limit(findings)


def _read_text(contents: Contents, kind: Kind | None, view: View, character: Character) -> Read:
    transfer = sheets_of(view).sheet_io()
    labels = Labels(transfer, transfer.fields(view, character))
    parts = contents.parts or (page_layout.text_of(page, labels) for page in contents.pages)
    if transfer.is_free_form:
        name, found = free_form.read(parts, labels.fields)
        return name, _within_limit(iter(found))
    reader = PlainText(transfer, labels, kind, signed=character.vehicle)
    findings = _within_limit(reader.read(parts))
    return reader.name, findings


def _within_limit(findings: Findings) -> list[Claim | Omission]:
    found = list(islice(findings, MOST_FINDINGS + 1))
    if len(found) > MOST_FINDINGS:
        found[-1] = Omission(found[-1].source, phrase("sheet_file.too_many", limit=MOST_FINDINGS))
    return found
