"""A sheet in Tirada's own JSON, and the claims that such a document makes."""

from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from tirada.language import Label, phrase
from tirada.table.characters.notes import notes_of
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View
from tirada.table.effects.casting import powers_of
from tirada.table.effects.conditions import conditions_of
from tirada.table.filing.power_claims import filed, mentioned_power, whole_power
from tirada.table.model.records import Character
from tirada.table.syntax.words import spellings, valid_name
from tirada.table.system.game import sheets_of
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    Omission,
    SheetIO,
    as_text,
    each_in,
    each_of,
    note,
    quoted,
    shaped,
    tried,
)

FORMAT = "tirada-sheet"
VERSION = 1
_ENVELOPE = ("format", "version", "game", "name", "vehicle", "skills", "traits", "fixed")
_REPORTS = ("level", "not_understood")  # what the command line adds to a sheet


class _Skill(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    attribute: str | None = None


def export(view: View, character: Character) -> dict[str, Any]:
    """For a member who may see the whole sheet."""
    powers = powers_of(view, character.id)
    return {
        **statistics(view, character),
        "powers": [each.name for each in powers],
        "power_details": msgspec.to_builtins([filed(view, each) for each in powers]),
        "conditions": [spellings(each.name)[0] for each in conditions_of(view, character.id)],
        "notes": notes_of(view, character),
        **sheets_of(view).sheet_io().shared(view, character),
    }


def statistics(view: View, character: Character) -> dict[str, Any]:
    """All of an export but its powers, conditions, notes and shared parts."""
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


def claims_in(transfer: SheetIO, fields: Fields, document: dict[str, Any]) -> Findings:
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
        if name in (*_ENVELOPE, *_REPORTS) or value is None:
            continue
        if name == "power_details":
            yield from each_in(name, value, whole_power)
        elif name == "powers":
            whole = document.get("power_details")
            yield from each_in(name, _without(value, whole), _power_by_name)
        elif name == "conditions":
            yield from [Omission(name, phrase("sheet_file.only_in_play"))] if value else ()
        elif name == "notes":
            yield from [tried(name, value, _note)] if value else ()
        else:
            yield from transfer.read_detail(fields, name, value, document)


def _without(names: object, powers: object) -> object:
    if not isinstance(names, list) or not isinstance(powers, list):
        return names
    given = {str(each.get("name")) for each in powers if isinstance(each, dict)}
    return [each for each in names if str(each) not in given]


def _power_by_name(source: Label, name: object) -> Claim:
    return mentioned_power(source, shaped(name, str), "")


def _note(source: Label, text: object) -> Claim:
    return note(source, as_text(text))


def _new_skill(fields: Fields, source: Label, key: str, value: object) -> Claim:
    """One that the file's table had added. From here on the file may name it."""
    skill = shaped(value, _Skill)
    name = valid_name(skill.name)
    attribute = fields.labels[fields.need(skill.attribute)] if skill.attribute else ""
    fields.add(key, name)
    return Claim(source, f"skill {key}", quoted(name), attribute, "skill")
