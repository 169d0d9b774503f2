"""A Foundry actor's weapons and armour."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from tirada.games.werewolf.files.foundry_values import NOTHING, at, number_in
from tirada.games.werewolf.files.weapon_files import (
    FiledWeapon,
    armour_claim,
    weapon_claim,
)
from tirada.games.werewolf.play.attacks import given_weapon
from tirada.games.werewolf.rules.sheet import Harm, Weapon
from tirada.games.werewolf.rules.traits import FORMS
from tirada.language import Label, Refusal, phrase
from tirada.table.drafting.view import View
from tirada.table.system.sheet_io import Claim, Fields, cite, given, shaped, whole


def armour(source: Label, system: dict[str, Any], name: object) -> Claim:
    soaks = {harm: whole(at(system, "soak").get(harm) or 0) for harm in Harm}
    piece = {
        "name": name,
        "soak": max(soaks.values()),
        "against": {harm: dice for harm, dice in soaks.items() if dice < max(soaks.values())},
        "penalty": abs(whole(system.get("dexpenalty") or 0)),
        "worn": system.get("isequipped") is not False,
    }
    return armour_claim(source, piece)


def weapon(
    view: View, fields: Fields, source: Label, system: dict[str, Any], name: object
) -> Claim:
    attack, damage, modes = at(system, "attack"), at(system, "damage"), at(system, "mode")
    adds = damage.get("attribute") or ""
    if attack.get("attribute") != "dexterity" or adds not in ("", "strength"):
        raise Refusal("ww.file.unusual_weapon")
    filed = {
        "name": name,
        "ability": attack.get("ability"),
        "dice": whole(damage.get("bonus")),
        "difficulty": whole(system.get("difficulty")),
        "harm": damage.get("type"),
        "adds_strength": bool(adds),
        "automatic": any(modes.get(each) is True for each in ("hasburst", "hasfullauto")),
        "range": number_in(system.get("range")),
        "accuracy": whole(attack.get("accuracy") or 0),
        # Foundry calls fists and feet natural too, and every form has those.
        "natural": system.get("isnatural") is True and damage.get("type") != Harm.BASHING,
    }
    it = shaped(filed, FiledWeapon)
    same = Weapon("", it.ability, it.difficulty, it.dice, it.harm, bool(adds), accuracy=it.accuracy)
    if (own := given_weapon(view, it.name)) and replace(own, name="") == same:
        return given(source, phrase("ww.file.given_weapon", name=it.name, weapon=own.name))
    return weapon_claim(fields, source, filed)


def remarks(system: dict[str, Any]) -> Iterator[Label]:
    """What no rule here counts."""
    found = {**system, "clip": at(system, "clip").get("max")}
    for key in ("rate", "clip", "conceal"):
        if found.get(key) not in NOTHING:
            yield cite(phrase(f"ww.foundry.field.{key}"), found[key])
    if system.get("istwohanded") is True:
        yield phrase("ww.foundry.two_handed")
    forms = [each for each in FORMS if at(system, "forms").get(f"has{each}") is True]
    if 0 < len(forms) < len(FORMS):
        yield phrase("ww.foundry.fits", forms=tuple(phrase(f"ww.form.{it}") for it in forms))
