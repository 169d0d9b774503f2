"""Actors of Foundry VTT's World of Darkness system, in its three layouts.

Every actor has a slot for each ability and pool of every game in that system. A slot that Tirada
has no place for is worth listing only when it holds something.
"""

from collections import defaultdict
from functools import partial
from typing import Any

from tirada.games.werewolf.files.foundry_items import Bonuses, read_item
from tirada.games.werewolf.files.foundry_values import NOTHING, at, number_in, plain_text
from tirada.games.werewolf.rules.sheet import LEVELS, Harm
from tirada.games.werewolf.rules.traits import FORMS, POOLS, RENOWN
from tirada.language import Label, phrase
from tirada.table.drafting.view import View
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    Omission,
    cite,
    note,
    quoted,
    tried,
)

_GROUPS = ("talent", "skill", "knowledge")
_NOTES = (
    *("concept", "nature", "demeanor", "derangement", "packname", "packtotem", "appearance"),
    *("roleplaytip", "gear", "background", "notes", "changingbreed"),
)
_WORDED = (*_NOTES, "looks", "glory", "honor", "wisdom", "rank", "composure", "resolve")
_TRANSLATED = "wod."  # begins the key of a word that only Foundry can spell


def read(view: View, fields: Fields, actor: dict[str, Any]) -> Findings | None:
    system = at(actor, "system") or at(actor, "data")
    if at(system, "attributes", "stamina") or at(system, "attributes", "strength"):
        return _actor(view, fields, system, actor.get("items"))
    return None


def _called(fields: Fields, name: str) -> Label:
    """As a player knows it. One of another game keeps Foundry's English word."""
    if key := fields.key_of(name):
        return fields.labels[key]
    return phrase(f"ww.foundry.field.{name}") if name in _WORDED else name[:1].upper() + name[1:]


def _actor(view: View, fields: Fields, system: dict[str, Any], items: object) -> Findings:
    for name, slot in at(system, "attributes").items():
        if fields.key_of(name) or at(slot).get("isvisible") is not False:
            yield from _trait(fields, name, slot)
    for name, slot in at(system, "abilities").items():
        if name in _GROUPS:
            for inner, each in at(slot).items():
                yield from _trait(fields, inner, each)
        else:
            yield from _trait(fields, name, slot)
    for section in ("advantages", "renown"):
        for name, slot in at(system, section).items():
            yield from _pool(fields, name, slot)
    for harm in Harm:
        if (levels := at(system, "health", "damage").get(harm)) is not None:
            yield tried(_called(fields, f"{harm}_damage"), levels, fields.number, f"{harm}_damage")
    yield from _lineage(fields, system)
    yield from _state(fields, system)
    yield from _items(view, fields, [*map(at, items)] if isinstance(items, list) else [])
    for name in _NOTES:
        value = system.get(name) or at(system, "bio").get(name)
        if text := plain_text(at(value).get("notes", value)):
            called = _called(fields, "looks" if name == "appearance" else name)
            yield note(cite(called, text), text if name == "notes" else cite(called, text))


def _state(fields: Fields, system: dict[str, Any]) -> Findings:
    levels = number_in(at(system, "traits", "health", "totalhealthlevels").get("max"))
    if levels not in (0, len(LEVELS)):
        yield tried(_called(fields, "health_levels"), levels, fields.number, "health_levels")
    for name in ("isfrenzy", "isstunned", "isignoringpain"):
        if at(system, "conditions").get(name) is True:
            yield Omission(phrase(f"ww.foundry.field.{name}"), phrase("sheet_file.only_in_play"))
    for name in ("carried", "bank"):
        if (money := at(system, "gear", "money").get(name)) not in NOTHING:
            yield note(said := cite(phrase(f"ww.foundry.field.{name}"), money), said)


def _items(view: View, fields: Fields, items: list[dict[str, Any]]) -> Findings:
    """A bonus is listed in its item, or is an item that names it. Those of forms are the game's."""
    owners, others = {*FORMS, *(str(each.get("_id")) for each in items)}, []
    attached: dict[str, Bonuses] = defaultdict(list)
    for item in items:
        system = at(item, "system") or at(item, "data")
        if item.get("type") == "Bonus" and (owner := str(system.get("parentid", ""))) in owners:
            attached[owner].append({**system, "name": item.get("name")})
        else:
            others.append((item, system))
    for item, system in others:
        kind, name = item.get("type"), system.get("id") or item.get("name")
        if kind == "Ability" and isinstance(name, str):
            yield from _trait(fields, name, system)
        elif kind == "Advantage" and isinstance(name, str):
            yield from _pool(fields, name, system)
        else:
            listed = system.get("bonuslist")
            bonuses = [*map(at, listed)] if isinstance(listed, list) else []
            bonuses += attached.pop(str(item.get("_id")), ())
            yield from read_item(view, fields, item, system, bonuses)


def _trait(fields: Fields, name: str, slot: object) -> Findings:
    value = slot.get("value") if isinstance(slot, dict) else slot
    if isinstance(renamed := at(slot).get("altlabel"), str) and renamed:
        name = renamed.rpartition(".")[2] if renamed.startswith(_TRANSLATED) else renamed
    if value in NOTHING and (not fields.key_of(name) or at(slot).get("isvisible") is False):
        return
    called = _called(fields, name)
    yield tried(called, value, fields.number, name)
    if specialty := at(slot).get("speciality"):
        source = phrase("ww.foundry.specialty", name=called)
        yield tried(source, specialty, partial(_specialty, fields), name)


def _specialty(fields: Fields, source: Label, name: str, text: object) -> Claim:
    return fields.specialty(source, name, quoted(text))


def _pool(fields: Fields, name: str, slot: object) -> Findings:
    called = _called(fields, name)
    if not isinstance(slot, dict):
        if name == "rank" and slot is not None:
            yield tried(called, slot, fields.number, name)
        elif slot not in NOTHING:
            yield Omission(cite(called, slot), phrase("sheet_file.no_place"))
        return
    pool = fields.key_of(name)
    for side, prefix in (("permanent", ""), ("temporary", "current_")):
        value = slot.get(side)
        source = phrase("ww.foundry.temporary", name=called) if prefix else called
        if pool in POOLS and value is not None:
            yield tried(source, value, fields.number, f"{prefix}{pool}")
        elif pool in RENOWN and value is not None:
            yield tried(source, value, fields.number, f"temporary_{pool}" if prefix else pool)
        elif pool == "rank" and not prefix and value is not None:
            yield tried(source, value, fields.number, pool)
        elif value not in NOTHING:
            yield Omission(cite(source, value), phrase("sheet_file.no_place"))


def _lineage(fields: Fields, system: dict[str, Any]) -> Findings:
    for name in ("breed", "auspice", "tribe"):
        value = system.get(name) or at(system, "bio", "splatfields", name).get("value")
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
        for form, slot in at(system, "shapes").items():
            if at(slot).get("isactive") is True:
                yield tried(_called(fields, "form"), form, fields.text, "form")
