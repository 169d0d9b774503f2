"""Werewolf's weapons and armour as a file holds them, and as a command spells them."""

import msgspec

from tirada.games.werewolf.play.armour import exceptions
from tirada.games.werewolf.play.weapons import says_silver
from tirada.games.werewolf.rules.sheet import Harm
from tirada.language import Label, phrase
from tirada.table.system.sheet_io import Claim, Fields, gear, shaped


class FiledWeapon(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    ability: str
    dice: int
    difficulty: int = 6
    harm: Harm = Harm.LETHAL
    adds_strength: bool = False
    silver: bool | None = None  # unless the file says, its name decides, and the preview shows it
    automatic: bool = False
    range: int = 0
    accuracy: int = 0
    natural: bool = False


def weapon_claim(fields: Fields, source: Label, value: object) -> Claim:
    weapon = shaped(value, FiledWeapon)
    terms: list[Label] = [
        fields.labels[fields.need(weapon.ability)],
        f"dif {weapon.difficulty}",
        phrase("ww.file.strong" if weapon.adds_strength else "ww.file.damage", dice=weapon.dice),
        weapon.harm.label,
    ]
    if weapon.silver or (weapon.silver is None and says_silver(weapon.name)):
        terms.append(phrase("ww.file.silver"))
    elif says_silver(weapon.name):
        terms.append(phrase("ww.file.not_silver"))
    if weapon.range:
        terms.append(phrase("map.reaches", metres=weapon.range))
    if weapon.automatic:
        terms.append(phrase("ww.file.automatic"))
    if weapon.accuracy:
        terms.append(phrase("ww.sheet.accurate", dice=weapon.accuracy))
    if weapon.natural:
        terms.append(phrase("ww.sheet.natural"))
    return gear(source, "weapon", weapon.name, terms)


class FiledArmour(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    soak: int
    penalty: int = 0
    worn: bool = True
    against: dict[Harm, int] = {}


def armour_claim(source: Label, value: object) -> Claim:
    piece = shaped(value, FiledArmour)
    terms: list[Label] = [phrase("ww.file.armour", soak=piece.soak, penalty=piece.penalty)]
    terms += exceptions(piece.against)
    terms += [] if piece.worn else [phrase("ww.file.not_worn")]
    return gear(source, "armor", piece.name, terms)
