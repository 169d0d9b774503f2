"""Werewolf's sheets in files."""

import re
from functools import partial
from typing import Any

import msgspec

from tirada.games.werewolf.files import foundry, pack_files
from tirada.games.werewolf.files.jargon import ALIASES, JARGON
from tirada.games.werewolf.files.weapon_files import (
    FiledArmour,
    FiledWeapon,
    armour_claim,
    weapon_claim,
)
from tirada.games.werewolf.play.editing import FIELDS
from tirada.games.werewolf.rules.sheet import Harm, sheet_of
from tirada.games.werewolf.rules.traits import (
    ABILITIES,
    ATTRIBUTES,
    FORMS,
    HIGHEST_POOL,
    NAMES,
    POOLS,
    RENOWN,
    terms,
)
from tirada.language import Label, Refusal, phrase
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
    quoted,
    shaped,
    tried,
)

_USUAL_HIGHEST = 5
_NOW = "(?:actual(?:es)?|temporal(?:es)?|current|temporary|temp\\.?)"
_WHAT_IS_LEFT = re.compile(f"{_NOW}:? ?([0-9]+)|([0-9]+) {_NOW}", re.IGNORECASE)


class StorytellerSheetIO(SheetIO):
    jargon = JARGON
    worded = ("breed", "auspice", "tribe", "form", "soak", "being")

    def fields(self, view: View, character: Character) -> Fields:
        labels = {key: NAMES.label(view, key) for key in (*FIELDS, *view.all(Skill))}
        # On a whole sheet, Rites is a Background and not the ability.
        names = [each for each in NAMES.vocabulary(view, FIELDS).names if each[0] != "Rites"]
        return Fields(labels, names + ALIASES)

    def details(self, view: View, character: Character) -> dict[str, Any]:
        sheet = sheet_of(view, character)
        weapons = [
            FiledWeapon(
                spellings(each.name)[0],
                each.ability,
                each.dice,
                each.difficulty,
                each.harm,
                each.adds_strength,
                each.silver,
                each.automatic,
                each.range,
                each.accuracy,
                each.natural,
            )
            for each in sheet.weapons
        ]
        return {
            "specialties": dict(sheet.specialties),
            "soaks": None if sheet.soaks is None else [harm.value for harm in sheet.soaks],
            "weapons": msgspec.to_builtins(weapons),
            "armour": msgspec.to_builtins(
                [FiledArmour(**msgspec.structs.asdict(each)) for each in sheet.armour]
            ),
        }

    def read_detail(self, fields: Fields, name: str, value: object, document: Any) -> Findings:
        if name in POOLS:
            # A pool with no permanent value beside it could be either of the two.
            if isinstance(traits := document.get("traits"), dict) and name in traits:
                yield tried(name, value, fields.number, f"current_{name}")
            else:
                yield Omission(cite(name, value), phrase("sheet_file.ambiguous"))
        elif name in ("xp", "rank", "health_levels"):
            yield tried(name, value, fields.number, name)
        elif name in ("renown", "temporary_renown"):
            start = name.removesuffix("renown")
            yield from each_of(name, value, lambda at, kind, n: fields.number(at, start + kind, n))
        elif name in ("breed", "auspice", "tribe", "form", "being"):
            yield tried(name, value, fields.text, name)
        elif name == "soaks":
            yield tried(name, value, partial(_soaks, fields))
        elif name == "wounds":
            yield from each_of(
                name, value, lambda at, harm, n: fields.number(at, f"{harm}_damage", n)
            )
        elif name == "damage":
            if value and "wounds" not in document:
                yield Omission(cite(name, value), phrase("ww.file.which_damage"))
        elif name == "specialties":
            yield from each_of(
                name, value, lambda at, key, it: fields.specialty(at, key, quoted(it))
            )
        elif name == "weapons":
            yield from each_in(name, value, partial(weapon_claim, fields))
        elif name == "armour":
            yield from each_in(name, value, armour_claim)
        elif name == "dead":
            if value:
                yield Omission(name, phrase("sheet_file.only_in_play"))
        else:
            yield Omission(cite(name, value), phrase("sheet_file.no_place"))

    def read_fraction(self, key: str, first: int, second: int) -> dict[str, int]:
        if key in RENOWN:  # its track is longer, so the 5 of `2/5` may be temporary renown
            return {}
        if key not in POOLS:
            return {key: first} if second == _USUAL_HIGHEST and key != "xp" else {}
        # Rage can pass its permanent value, and "out of 10" may be just the length of the track.
        if first < second and (key == "rage" or second == HIGHEST_POOL):
            return {}
        return {key: max(first, second), f"current_{key}": min(first, second)}

    def read_specialty(self, fields: Fields, source: str, key: str, text: str) -> Claim:
        if key in (*POOLS, *RENOWN) and (left := _WHAT_IS_LEFT.fullmatch(text)):
            side = "current" if key in POOLS else "temporary"
            return fields.number(source, f"{side}_{key}", left[1] or left[2])
        if key not in (*ATTRIBUTES, *ABILITIES) and key in FIELDS:
            raise Refusal("sheet_file.aside")
        if any(map(str.isdigit, text)) or not any(map(str.isalpha, text)):
            raise Refusal("sheet_file.aside")
        return fields.specialty(source, key, quoted(text))

    def has_levels(self, key: str) -> bool:
        return key == "rank"

    def read_words(self, fields: Fields, source: str, key: str, text: str) -> Claim:
        if key == "soak":  # `letal y contundente` is several words to its command
            return fields.claim(source, key, " ".join(map(quoted, text.split())))
        return fields.text(source, key, text)

    def is_of_another_shape(self, note: str) -> bool:
        return note.startswith(("+", "-")) or terms("form", FORMS).get(note) not in (None, "homid")

    def shared(self, view: View, character: Character) -> dict[str, Any]:
        return {"pack": pack_files.filed(view, character)}

    def read_shared(self, view: View, character: Character, name: str, value: object) -> Findings:
        return pack_files.read(view, character, value)

    def read_foreign(self, view: View, fields: Fields, document: dict[str, Any]) -> Findings | None:
        return foundry.read(view, fields, document)


def _soaks(fields: Fields, source: Label, value: object) -> Claim:
    return fields.claim(source, "soak", " + ".join(shaped(value, list[Harm])) or "nothing")
