"""Sheets as JSON: Tirada's own format, and the way to a game's readers of other programs'."""

import json
import re
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from tirada.language import Label, Refusal
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import valid_name
from tirada.table.system.game import sheets_of
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    SheetIO,
    each_of,
    quoted,
    shaped,
    squeezed,
    tried,
    whole,
)

FORMAT = "tirada-sheet"
VERSION = 1

_ENVELOPE = ("format", "version", "game", "name", "vehicle", "skills", "traits", "fixed")
_REPORTS = ("level", "not_understood")  # what the command line adds to a sheet
_BEGINS = re.compile(r'\s*(?:\{|\[\s*(?:[{"\[]|\]\s*\Z))')
_FIRST_FIELD = re.compile(r'\{\s*"[^"\n]*"\s*:')
_LONGEST_PREAMBLE = 1_000


class _Skill(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    attribute: str | None = None


def export(view: View, character: Character) -> dict[str, Any]:
    """For a member who may see the whole sheet."""
    sheet = sheets_of(view).data(view, character)
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": view.game.id,
        "name": character.name,
        "vehicle": character.vehicle,
        **sheet,
        "dead": sheets_of(view).is_dead(view, character),
        **sheets_of(view).sheet_io().details(view, character),
        "skills": {
            key: {"name": skill.name, "attribute": skill.attribute}
            for key, skill in view.all(Skill).items()
            if key in sheet["traits"]
        },
    }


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
        return name, _own(transfer, fields, document)
    if (findings := transfer.read_foreign(fields, document)) is not None:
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


def _own(transfer: SheetIO, fields: Fields, document: dict[str, Any]) -> Findings:
    skills = document.get("skills")
    for key, skill in skills.items() if isinstance(skills, dict) else ():
        if not fields.key_of(key):
            yield tried(f"skills.{key}", skill, partial(_new_skill, fields), key)
    fixed = document.get("fixed")

    def trait(source: Label, name: str, value: object) -> Claim:
        claim = fields.number(source, name, value)
        return replace(claim, fixed=isinstance(fixed, list) and claim.key in fixed[:100])

    yield from each_of("traits", document.get("traits", {}), trait)
    for name, value in document.items():
        if name not in (*_ENVELOPE, *_REPORTS) and value is not None:
            yield from transfer.read_detail(fields, name, value, document)


def _new_skill(fields: Fields, source: Label, key: str, value: object) -> Claim:
    """One that the file's table had added. From here on the file may name it."""
    skill = shaped(value, _Skill)
    name = valid_name(skill.name)
    attribute = fields.labels[fields.need(skill.attribute)] if skill.attribute else ""
    fields.add(key, name)
    return Claim(source, f"skill {key}", quoted(name), attribute, "skill")
