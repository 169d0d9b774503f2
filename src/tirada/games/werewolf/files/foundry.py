"""Actors of Foundry VTT's World of Darkness system, in its three layouts.

Every actor has a slot for each ability and pool of every game in that system. A slot that Tirada
has no place for is worth listing only when it holds something.
"""

import re
from functools import partial
from typing import Any

from tirada.games.werewolf.files.weapon_files import weapon_claim
from tirada.games.werewolf.rules.sheet import Harm
from tirada.games.werewolf.rules.traits import POOLS
from tirada.language import Label, Refusal, phrase
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    Omission,
    cite,
    quoted,
    squeezed,
    tried,
)

_NOTHING = (None, "", 0, "0")
_GROUPS = ("talent", "skill", "knowledge")
_NOTES = ("nature", "demeanor", "concept", "packname", "packtotem", "background", "notes", "gear")
_WORDED = (*_NOTES, "glory", "honor", "wisdom", "rank", "composure", "resolve")
_KINDS = (
    *("gift", "rite", "power", "fetish", "talen", "armor", "meleeweapon", "rangedweapon"),
    *("background", "merit", "flaw", "experience"),
)
_TAG = re.compile(r"<[^<>]{1,200}>")
_TRANSLATED = "wod."  # begins the key of a word that only Foundry can spell


def read(fields: Fields, actor: dict[str, Any]) -> Findings | None:
    system = _at(actor, "system") or _at(actor, "data")
    if _at(system, "attributes", "stamina") or _at(system, "attributes", "strength"):
        return _actor(fields, system, actor.get("items"))
    return None


def _at(value: object, *path: str) -> dict[str, Any]:
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _called(fields: Fields, name: str) -> Label:
    """As a player knows it. One of another game keeps Foundry's English word."""
    if key := fields.key_of(name):
        return fields.labels[key]
    return phrase(f"ww.foundry.field.{name}") if name in _WORDED else name[:1].upper() + name[1:]


def _actor(fields: Fields, system: dict[str, Any], items: object) -> Findings:
    for name, slot in _at(system, "attributes").items():
        if fields.key_of(name) or _at(slot).get("isvisible") is not False:
            yield from _trait(fields, name, slot)
    for name, slot in _at(system, "abilities").items():
        if name in _GROUPS:
            for inner, each in _at(slot).items():
                yield from _trait(fields, inner, each)
        else:
            yield from _trait(fields, name, slot)
    for section in ("advantages", "renown"):
        for name, slot in _at(system, section).items():
            yield from _pool(fields, name, slot)
    for harm in Harm:
        if (levels := _at(system, "health", "damage").get(harm)) is not None:
            yield tried(_called(fields, f"{harm}_damage"), levels, fields.number, f"{harm}_damage")
    yield from _lineage(fields, system)
    for item in items if isinstance(items, list) else ():
        yield from _item(fields, _at(item))
    for name in _NOTES:
        if isinstance(note := system.get(name) or _at(system, "bio").get(name), str) and note:
            yield Omission(
                cite(_called(fields, name), _TAG.sub(" ", note)), phrase("sheet_file.no_place")
            )


def _trait(fields: Fields, name: str, slot: object) -> Findings:
    value = slot.get("value") if isinstance(slot, dict) else slot
    if isinstance(renamed := _at(slot).get("altlabel"), str) and renamed:
        name = renamed.rpartition(".")[2] if renamed.startswith(_TRANSLATED) else renamed
    if value in _NOTHING and (not fields.key_of(name) or _at(slot).get("isvisible") is False):
        return
    called = _called(fields, name)
    yield tried(called, value, fields.number, name)
    if specialty := _at(slot).get("speciality"):
        source = phrase("ww.foundry.specialty", name=called)
        yield tried(source, specialty, partial(_specialty, fields), name)


def _specialty(fields: Fields, source: Label, name: str, text: object) -> Claim:
    return fields.specialty(source, name, quoted(text))


def _pool(fields: Fields, name: str, slot: object) -> Findings:
    called = _called(fields, name)
    if not isinstance(slot, dict):
        if slot not in _NOTHING:
            yield Omission(cite(called, slot), phrase("sheet_file.no_place"))
        return
    pool = fields.key_of(name)
    for side, prefix in (("permanent", ""), ("temporary", "current_")):
        value = slot.get(side)
        source = phrase("ww.foundry.temporary", name=called) if prefix else called
        if pool in POOLS and value is not None:
            yield tried(source, value, fields.number, f"{prefix}{pool}")
        elif value not in _NOTHING:
            yield Omission(cite(source, value), phrase("sheet_file.no_place"))


def _lineage(fields: Fields, system: dict[str, Any]) -> Findings:
    for name in ("breed", "auspice", "tribe"):
        value = system.get(name) or _at(system, "bio", "splatfields", name).get("value")
        if isinstance(value, str) and value.startswith(_TRANSLATED):
            if name == "tribe":
                yield Omission(
                    cite(_called(fields, name), value.rpartition(".")[2]),
                    phrase("ww.file.foundry_word"),
                )
                continue
            value = value.rpartition(".")[2]
        if value:
            yield tried(_called(fields, name), value, fields.text, name)
    if system.get("breed"):
        for form, slot in _at(system, "shapes").items():
            if _at(slot).get("isactive") is True:
                yield tried(_called(fields, "form"), form, fields.text, "form")


def _item(fields: Fields, item: dict[str, Any]) -> Findings:
    kind, system = item.get("type"), _at(item, "system") or _at(item, "data")
    name = system.get("id") or item.get("name")
    # A power's own type tells a Gift from a rite.
    kinds = (squeezed(str(each).rpartition(".")[2]) for each in (system.get("type"), kind))
    called = phrase(f"ww.foundry.kind.{next((it for it in kinds if it in _KINDS), 'other')}")
    if kind == "Ability" and isinstance(name, str):
        yield from _trait(fields, name, system)
    elif kind == "Advantage" and isinstance(name, str):
        yield from _pool(fields, name, system)
    elif kind in ("Melee Weapon", "Ranged Weapon"):
        yield tried(called, item.get("name"), partial(_weapon, fields), system)
    else:
        yield Omission(cite(called, item), phrase("sheet_file.no_place"))


def _weapon(fields: Fields, source: Label, system: dict[str, Any], name: object) -> Claim:
    attack, damage = _at(system, "attack"), _at(system, "damage")
    if system.get("isnatural") is True:
        raise Refusal("ww.file.natural_weapon")
    if (
        attack.get("attribute") != "dexterity"
        or attack.get("accuracy") not in _NOTHING
        or damage.get("attribute") not in (None, "", "strength")
    ):
        raise Refusal("ww.file.unusual_weapon")
    weapon = {
        "name": name,
        "ability": attack.get("ability"),
        "dice": damage.get("bonus"),
        "difficulty": system.get("difficulty"),
        "harm": damage.get("type"),
        "adds_strength": damage.get("attribute") == "strength",
        "automatic": _at(system, "mode").get("hasfullauto") is True,
    }
    return weapon_claim(fields, source, weapon)
