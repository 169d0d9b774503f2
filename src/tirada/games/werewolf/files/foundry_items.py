"""What a Foundry actor owns: powers, backgrounds, weapons and armour."""

import html
import re
from functools import partial
from typing import Any

from tirada.games.werewolf.files.weapon_files import armour_claim, weapon_claim
from tirada.games.werewolf.rules.sheet import Harm
from tirada.games.werewolf.rules.traits import BACKGROUNDS, POOLS
from tirada.language import Label, Refusal, phrase
from tirada.table.filing.power_claims import mentioned_power
from tirada.table.rolls.power_rolls import LONGEST_DESCRIPTION
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    Omission,
    cite,
    note,
    shaped,
    squeezed,
    tried,
    whole,
)

NOTHING = (None, "", 0, "0")

_POWERS = {
    **{kind: kind for kind in ("gift", "rite", "fetish", "merit", "flaw")},
    "talen": "fetish",
    "power": "",
}
_KINDS = (*_POWERS, "armor", "meleeweapon", "rangedweapon", "background", "experience")
_BREAK = re.compile(r"<(?:br|/p|/li|/div|/h[1-6])\b[^<>]{0,200}>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,1000}>")
_ROOM_FOR_TERMS = 200


def at(value: object, *path: str) -> dict[str, Any]:
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def plain_text(value: object) -> str:
    """Foundry's editor writes HTML."""
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", value))) if isinstance(value, str) else ""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def read_item(fields: Fields, item: dict[str, Any], system: dict[str, Any]) -> Findings:
    # A power's own type tells a Gift from a rite.
    types = (system.get("type"), item.get("type"))
    kinds = (squeezed(str(each).rpartition(".")[2]) for each in types)
    kind = next((each for each in kinds if each in _KINDS), "other")
    called, name = phrase(f"ww.foundry.kind.{kind}"), item.get("name")
    texts = (plain_text(system.get(each)) for each in ("description", "details", "reference"))
    text = "\n".join(filter(None, texts))
    if kind in _POWERS:
        fits = len(text) <= LONGEST_DESCRIPTION - _ROOM_FOR_TERMS
        yield tried(called, name, partial(_power, fields), system, _POWERS[kind], text * fits)
        text *= not fits
    elif kind in ("meleeweapon", "rangedweapon"):
        yield tried(called, name, partial(_weapon, fields), system)
    elif kind == "armor":
        yield tried(called, name, _armour, system)
        if len({str(at(system, "soak").get(harm)) for harm in Harm}) > 1:
            yield Omission(cite(called, item), phrase("ww.file.one_soak"))
    elif kind == "background":
        yield tried(called, name, partial(_background, fields), system)
    elif isinstance(name, str):
        yield note(cite(called, item), cite(called, f"{name} {system.get('amount') or ''}".strip()))
    else:
        yield Omission(called, phrase("sheet_file.no_place"))
    if text and isinstance(name, str):
        yield note(cite(called, item), f"{name}: {text}")


def _level(system: dict[str, Any]) -> int:
    given = (system.get(each) for each in ("level", "value"))
    return abs(whole(next((each for each in given if each not in NOTHING), 0)))


def _background(fields: Fields, source: Label, system: dict[str, Any], name: object) -> Claim:
    """One that the sheet has no dots for goes to the notes."""
    name = shaped(name, str)
    key = "known_rites" if squeezed(name) == "rites" else fields.key_of(name)
    if key in BACKGROUNDS:
        return fields.number(source, key, _level(system))
    return note(source, phrase("sheet.value", name=source, value=_level(system)))


def _power(
    fields: Fields, source: Label, system: dict[str, Any], kind: str, text: str, name: object
) -> Claim:
    spent = (pool for pool in POOLS if system.get(f"spend{pool}") is True)
    terms: list[Label] = [phrase("ww.foundry.cost", pool=fields.labels[pool]) for pool in spent]
    rolled, difficulty = [system.get("dice1"), system.get("dice2")], system.get("difficulty")
    if kind == "fetish" and system.get("gnosis") not in NOTHING:
        rolled, difficulty = ["gnosis"], system["gnosis"]
    names = (squeezed(each) for each in rolled if isinstance(each, str) and each)
    if traits := [fields.labels.get(fields.key_of(each) or "", each) for each in names]:
        pool = traits[0]
        if traits[1:]:
            pool = phrase("ww.foundry.sum", first=pool, second=traits[1])
        if str(difficulty) in map(str, range(2, 11)):
            pool = phrase("sheet_file.pair", first=pool, second=f"dif {difficulty}")
        terms.append(phrase("ww.foundry.roll", traits=pool))
    return mentioned_power(source, shaped(name, str), kind, _level(system), terms, text)


def _armour(source: Label, system: dict[str, Any], name: object) -> Claim:
    piece = {
        "name": name,
        "soak": max(whole(at(system, "soak").get(harm) or 0) for harm in Harm),
        "penalty": abs(whole(system.get("dexpenalty") or 0)),
        "worn": system.get("isequipped") is not False,
    }
    return armour_claim(source, piece)


def _weapon(fields: Fields, source: Label, system: dict[str, Any], name: object) -> Claim:
    attack, damage = at(system, "attack"), at(system, "damage")
    if system.get("isnatural") is True:
        raise Refusal("ww.file.natural_weapon")
    if (
        attack.get("attribute") != "dexterity"
        or attack.get("accuracy") not in NOTHING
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
        "automatic": at(system, "mode").get("hasfullauto") is True,
    }
    return weapon_claim(fields, source, weapon)
