"""Sheets as JSON: Tirada's own format, and the way to a game's readers of other programs'."""

import json
import re
from itertools import chain
from typing import Any

from tirada.language import Refusal
from tirada.table.drafting.view import View
from tirada.table.filing.sheet_document import FORMAT, VERSION, claims_in
from tirada.table.model.records import Character
from tirada.table.system.game import sheets_of
from tirada.table.system.sheet_io import (
    Findings,
    squeezed,
    whole,
)

_BEGINS = re.compile(r'\s*(?:\{|\[\s*(?:[{"\[]|\]\s*\Z))')
_FIRST_FIELD = re.compile(r'\{\s*"[^"\n]*"\s*:')
_LONGEST_PREAMBLE = 1_000


def json_in(text: str) -> str | None:
    """JSON, also under a comment or in a code fence, where it must not be read as plain text."""
    if _BEGINS.match(text):
        return text
    if match := _FIRST_FIELD.search(text, 0, _LONGEST_PREAMBLE):
        skipped = "\n" * text.count("\n", 0, match.start())  # so that errors name the right line
        return skipped + text[match.start() :].rstrip().rstrip("`")
    return None


def parse(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise Refusal("sheet_file.bad_json", line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError):
        raise Refusal("sheet_file.unknown_json") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A name with two values gets one that no reader accepts, where `json` would keep the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        found.update([(name, ...) for name, value in pairs if found[name] != value])
    return found


def read(view: View, character: Character, document: object) -> tuple[str | None, Findings]:
    """The name that it gives, and all else that it says."""
    if isinstance(document, list) and len(document) == 1:
        document = document[0]
    if not isinstance(document, dict):
        raise Refusal("sheet_file.unknown_json")
    transfer = sheets_of(view).sheet_io()
    fields = transfer.fields(view, character)
    name = document.get("name") if isinstance(document.get("name"), str) else None
    if document.get("format") == FORMAT or isinstance(document.get("traits"), dict):
        _require_fit(view, character, document)
        shared = transfer.shared(view, character)
        own = {key: value for key, value in document.items() if key not in shared}
        others = (transfer.read_shared(view, character, key, document.get(key)) for key in shared)
        return name, chain(claims_in(transfer, fields, own), *others)
    if (findings := transfer.read_foreign(view, fields, document)) is not None:
        return name, findings
    raise Refusal("sheet_file.unknown_json")


def _require_fit(view: View, character: Character, document: dict[str, Any]) -> None:
    try:
        is_known = whole(document.get("version", VERSION)) == VERSION
    except Refusal:
        is_known = False
    if not is_known:
        raise Refusal("sheet_file.other_version", version=VERSION)
    if squeezed(str(document.get("game", view.game.id))) != squeezed(view.game.id):
        raise Refusal("sheet_file.other_game", game=view.game.name)
    if bool(document.get("vehicle", character.vehicle)) != character.vehicle:
        raise Refusal("sheet_file.not_a_vehicle" if character.vehicle else "sheet_file.a_vehicle")
