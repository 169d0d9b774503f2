"""CthulhuTech's sheets in files, for people and for mechas."""

import re
from functools import partial
from typing import Any, Literal

import msgspec

from tirada.games.cthulhutech.files.jargon import ALIASES, JARGON
from tirada.games.cthulhutech.play.editing import MECH_FIELDS, PERSON_FIELDS
from tirada.games.cthulhutech.rules.bodies import Level, Mech, Scale, sheet_of
from tirada.games.cthulhutech.rules.traits import (
    ATTRIBUTES,
    DERIVED,
    HIGHEST_ATTRIBUTE,
    HIGHEST_SKILL,
    MOST_INSANITY,
    NAMES,
    ROLLED,
    SKILLS,
)
from tirada.language import Label, Phrase, Refusal, fold, phrase
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import spellings
from tirada.table.system.sheet_io import (
    Claim,
    Fields,
    Findings,
    Omission,
    SheetIO,
    cite,
    each_in,
    each_of,
    gear,
    shaped,
    tried,
    whole,
)

_EXTRA_DICE = re.compile(r"(?:\+|e?spec[a-z]*\.?:? ?\+?) ?([0-9])(?: ?(?:d|dados?|dice|die))?")


class _Weapon(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    skill: str
    dice: int
    impact: Literal["trauma", "projectile"] | None = None
    scale: Scale | None = None
    code: Level | None = None
    ranges: tuple[int, ...] = ()
    of_form: bool = False


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    traits: dict[str, int]


class _System(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    modifiers: dict[str, int] = msgspec.field(default_factory=dict)
    code: Level | None = None


class FramewerkSheetIO(SheetIO):
    jargon = JARGON
    worded = ("size", "giant")
    derived = (*DERIVED, "scale")
    has_vehicles = True

    def fields(self, view: View, character: Character) -> Fields:
        keys = MECH_FIELDS if character.vehicle else PERSON_FIELDS
        added = () if character.vehicle else view.all(Skill)
        labels = {key: NAMES.label(view, key) for key in (*keys, *added)}
        aliases = [each for each in ALIASES if each[1] in keys]
        return Fields(labels, NAMES.vocabulary(view, keys, added=False).names + aliases)

    def details(self, view: View, character: Character) -> dict[str, Any]:
        body = sheet_of(view, character)
        weapons = [
            {
                "name": spellings(each.name)[0],
                "skill": each.skill,
                "dice": each.dice,
                "impact": each.impact,
                "scale": each.scale.value,
                "code": each.code and each.code.value,
                "ranges": list(each.ranges),
                **({"of_form": True} if each.of_form else {}),
            }
            for each in body.weapons
        ]
        common = {"fixed": [key for key in self.derived if key in body.traits], "weapons": weapons}
        if isinstance(body, Mech):
            systems = [_System(each.name, each.modifiers, each.code) for each in body.systems]
            return {**common, "systems": msgspec.to_builtins(systems)}
        form = body.form and {"name": body.form.name, "traits": dict(body.form.traits)}
        return {**common, "specialties": dict(body.specialties), "giant": body.giant, "form": form}

    def read_detail(self, fields: Fields, name: str, value: object, document: Any) -> Findings:
        if name in ("damage", "drama", "xp", "insanity"):
            yield tried(name, value, fields.number, name)
        elif name == "orgone":
            yield tried(name, value, fields.number, "current_orgone")
        elif name == "form":
            yield tried(name, value, partial(_form, fields))
        elif name == "size":
            yield tried(name, value, fields.text, name)
        elif name == "giant":
            yield tried(name, value, partial(_giant, fields))
        elif name == "specialties" and "specialty" in fields.labels:
            yield from each_of(
                name, value, lambda at, key, n: fields.specialty(at, key, str(whole(n)))
            )
        elif name == "weapons":
            yield from each_in(name, value, partial(_weapon, fields))
        elif name == "systems":
            yield from each_in(name, value, partial(_system, fields))
        elif name == "down":
            if value:
                yield Omission(name, phrase("sheet_file.only_in_play"))
        elif name != "dead":  # which follows from the damage
            yield Omission(cite(name, value), phrase("sheet_file.no_place"))

    def read_fraction(self, key: str, first: int, second: int) -> dict[str, int]:
        if key == "orgone" and first <= second:
            return {key: second, "current_orgone": first}
        if key == "insanity" and second == MOST_INSANITY:
            return {key: first}
        highest = HIGHEST_ATTRIBUTE if key in ATTRIBUTES else HIGHEST_SKILL
        return {key: first} if key in ROLLED and second == highest else {}

    def has_levels(self, key: str) -> bool:
        return key in SKILLS or key not in (*PERSON_FIELDS, *MECH_FIELDS)

    def read_specialty(self, fields: Fields, source: str, key: str, text: str) -> Claim:
        if key in ATTRIBUTES or "specialty" not in fields.labels:
            raise Refusal("sheet_file.aside")
        if match := _EXTRA_DICE.fullmatch(fold(text)):
            return fields.specialty(source, key, match[1])
        raise Refusal("ct.file.specialty_dice")


def _giant(fields: Fields, source: Label, value: object) -> Claim:
    return fields.claim(source, fields.need("giant"), "yes" if shaped(value, bool) else "no")


def _weapon(fields: Fields, source: Label, value: object) -> Claim:
    weapon = shaped(value, _Weapon)
    # A mecha's sheet has no skills, though its weapons name its pilot's.
    known = weapon.skill in SKILLS
    terms: list[Label] = [
        Phrase(f"ct.trait.{weapon.skill}") if known else fields.labels[fields.need(weapon.skill)],
        phrase("ct.file.damage", dice=weapon.dice),
        *(Phrase(f"ct.file.{term}") for term in (weapon.impact, weapon.scale) if term),
        *_code(weapon.code),
    ]
    if weapon.of_form:
        terms.append(Phrase("ct.form.weapon_term"))
    if weapon.ranges:
        terms.append(phrase("ct.file.ranges", ranges="/".join(map(str, weapon.ranges[:5]))))
    return gear(source, "weapon", weapon.name, terms)


def _form(fields: Fields, source: Label, value: object) -> Claim:
    form = shaped(value, _Form)
    traits = [
        phrase("sheet.value", name=fields.labels[fields.need(name)], value=amount)
        for name, amount in form.traits.items()
    ]
    return gear(source, "form", form.name, traits)


def _system(fields: Fields, source: Label, value: object) -> Claim:
    system = shaped(value, _System)
    modifiers = [
        phrase("sheet.value", name=fields.labels[fields.need(name)], value=amount)
        for name, amount in system.modifiers.items()
    ]
    return gear(source, "system", system.name, (*modifiers, *_code(system.code)))


def _code(level: Level | None) -> tuple[Phrase, ...]:
    return (phrase("ct.file.code", level=level.label),) if level else ()
