"""What a Foundry actor owns: powers, backgrounds, weapons and armour."""

from functools import partial
from typing import Any

from tirada.games.werewolf.files import foundry_gear
from tirada.games.werewolf.files.foundry_values import NOTHING, number_in, plain_text
from tirada.games.werewolf.rules.traits import BACKGROUNDS, POOLS
from tirada.language import Label, phrase
from tirada.table.drafting.view import View
from tirada.table.filing.power_claims import ALWAYS_ON, mentioned_power
from tirada.table.rolls.reading.power_rolls import LONGEST_DESCRIPTION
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

_POWERS = {
    **{kind: kind for kind in ("gift", "rite", "fetish", "merit", "flaw")},
    "talen": "fetish",
    "power": "",
}
_KINDS = (*_POWERS, "armor", "meleeweapon", "rangedweapon", "background", "experience")
_ROOM_FOR_TERMS = 200
# By a bonus's type: what it changes, and of which rolls unless it names a trait.
_BONUSES = {
    "attribute_buff": ("trait", ""),
    "attribute_dice_buff": ("dice", ""),
    "attribute_diff": ("difficulty", ""),
    "attribute_auto_buff": ("total", ""),
    "ability_buff": ("dice", ""),
    "ability_diff": ("difficulty", ""),
    "soak_buff": ("dice", "soak"),
    "soak_diff": ("difficulty", "soak"),
    "initiative_buff": ("total", "initiative"),
}

Bonuses = list[dict[str, Any]]


def read_item(
    view: View, fields: Fields, item: dict[str, Any], system: dict[str, Any], bonuses: Bonuses
) -> Findings:
    # A power's own type tells a Gift from a rite.
    types = (system.get("type"), item.get("type"))
    kinds = (squeezed(str(each).rpartition(".")[2]) for each in types)
    kind = next((each for each in kinds if each in _KINDS), "other")
    called, name = phrase(f"ww.foundry.kind.{kind}"), item.get("name")
    texts = (plain_text(system.get(each)) for each in ("description", "details", "reference"))
    text = "\n".join(filter(None, texts))
    effects = [_effect(fields, each) if kind in _POWERS else None for each in bonuses]
    remarks = [*foundry_gear.remarks(system)]
    remarks += (_in_words(each) for each, it in zip(bonuses, effects, strict=True) if it is None)
    if kind in _POWERS:
        fits = len(text) <= LONGEST_DESCRIPTION - _ROOM_FOR_TERMS
        power = partial(_power, fields, [*filter(None, effects)])
        yield tried(called, name, power, system, _POWERS[kind], text * fits)
        text *= not fits
    elif kind in ("meleeweapon", "rangedweapon"):
        yield tried(called, name, partial(foundry_gear.weapon, view, fields), system)
    elif kind == "armor":
        yield tried(called, name, foundry_gear.armour, system)
    elif kind == "background":
        yield tried(called, name, partial(_background, fields), system)
    elif isinstance(name, str):
        yield note(cite(called, item), cite(called, f"{name} {system.get('amount') or ''}".strip()))
    else:
        yield Omission(called, phrase("sheet_file.no_place"))
    if text and isinstance(name, str):
        yield note(cite(called, item), f"{name}: {text}")
    if remarks and isinstance(name, str):
        said = phrase("list.terms", terms=tuple(remarks))
        yield note(cite(called, item), phrase("attempt.labelled", roll=name, label=said))


def _effect(fields: Fields, bonus: dict[str, Any]) -> Label | None:
    """As `/power` takes it, if it can."""
    aspect, rolls = _BONUSES.get(str(bonus.get("type")), ("", ""))
    trait = fields.key_of(str(bonus.get("settingtype")).rpartition(".")[2])
    if not (aspect and (amount := number_in(bonus.get("value"))) and (rolls or trait)):
        return None
    subject = phrase(f"effect.subject.{rolls}") if rolls else fields.labels[trait or ""]
    if aspect == "trait":
        effect = phrase("effect.trait", amount=f"{amount:+}", trait=subject)
    else:
        change = phrase(f"effect.{aspect}", amount=f"{amount:+}")
        effect = phrase("effect.to", effect=change, subject=subject)
    return phrase("ww.foundry.effect", effect=effect)


def _in_words(bonus: dict[str, Any]) -> Label:
    return cite(plain_text(bonus.get("name")) or phrase("ww.foundry.bonus"), bonus.get("value"))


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
    fields: Fields,
    effects: list[Label],
    source: Label,
    system: dict[str, Any],
    kind: str,
    text: str,
    name: object,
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
        if dice := number_in(system.get("bonus")):
            pool = phrase("sheet_file.pair", first=pool, second=f"{dice:+}")
        if 2 <= number_in(difficulty) <= 10:
            pool = phrase("sheet_file.pair", first=pool, second=f"dif {number_in(difficulty)}")
        terms.append(phrase("ww.foundry.roll", traits=pool))
    if effects and not terms and kind in ALWAYS_ON:
        terms.append(phrase("ww.foundry.always"))
    terms += effects
    return mentioned_power(source, shaped(name, str), kind, _level(system), terms, text)
