"""What an attack is made with: a weapon, its manoeuvres and its options."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from tirada.dice.result import Part
from tirada.games.werewolf.play import manoeuvres as reading
from tirada.games.werewolf.rules import manoeuvres, pools
from tirada.games.werewolf.rules.manoeuvres import Manoeuvre
from tirada.games.werewolf.rules.sheet import Harm, Sheet, Weapon, sheet_of
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    Aspect,
    Modifier,
    RollKind,
)
from tirada.table.characters import markers
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.rolls.reading.roll_options import (
    read_modifier,
    read_options,
    take_weapon_word,
    without_damage_bonus,
)
from tirada.table.syntax.words import Vocabulary, Words

EFFORT = "willpower specialty"
_NATURAL = {
    "claws": Harm.AGGRAVATED,
    "bite": Harm.AGGRAVATED,
    "punch": Harm.BASHING,
    "onslaught": Harm.AGGRAVATED,
}
_ALIASES = {
    "garra": "claws",
    "claw": "claws",
    "mordedura": "bite",
    "puños": "punch",
    "puño": "punch",
}
_POINT_BLANK = 2  # metres
_CLAWED = ("crinos", "hispo")


class Attack(NamedTuple):
    weapon: Weapon
    attempt: Attempt
    bonus: int = 0  # dice of damage
    manoeuvres: tuple[Manoeuvre, ...] = ()

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        """Its weapon's and its manoeuvres'."""
        accuracy = Modifier(self.weapon.name, Aspect.DICE, self.weapon.accuracy, RollKind.ATTACK)
        return accuracy, *manoeuvres.modifiers_of(self.manoeuvres)

    def aim(self, view: View, attacker: Character) -> pools.Setup:
        chosen, name = self.modifiers, self.weapon.name
        return pools.set_up(
            view, attacker, self.attempt, RollKind.ATTACK, weapon=name, chosen=chosen
        )

    def damage(self, view: View, attacker: Character, net: int) -> pools.Setup:
        strength = sheet_of(view, attacker).rolls("strength", spirit="rage")
        attempt = Attempt(Pool(strength if self.weapon.adds_strength else (), self.bonus))
        extra = Part(self.weapon.name, self.weapon.dice), Part(phrase("ww.fight.extra"), net - 1)
        chosen = self.modifiers
        return pools.set_up(view, attacker, attempt, RollKind.DAMAGE, extra=extra, chosen=chosen)


def natural(view: View, key: str, sheet: Sheet | None = None) -> Weapon:
    difficulty, dice = view.number("natural_difficulty", key), view.number("natural_damage", key)
    is_blunt = key == "claws" and sheet and sheet.breed and sheet.form not in _CLAWED
    harm = Harm.BASHING if is_blunt else _NATURAL[key]
    return Weapon(Phrase(f"ww.natural.{key}"), "brawl", difficulty, dice, harm, True)


def natural_weapons(view: View) -> list[Weapon]:
    return [natural(view, key) for key in _NATURAL]


def arsenal(view: View, character: Character) -> list[Weapon]:
    """What is on offer, the usual one first. A creature's claws or bite can always be typed."""
    sheet = sheet_of(view, character)
    if sheet.is_spirit:
        return [*sheet.weapons, natural(view, "onslaught")]
    keys = {"homid": ("punch",), "glabro": ("punch", "claws")}.get(sheet.form)
    own = [natural(view, key, sheet) for key in keys or ("claws", "bite", "punch")]
    carried = [each for each in sheet.weapons if not (each.natural and _is_human_shaped(sheet))]
    return [*carried, *own] if keys else [*own, *carried]


def _is_human_shaped(sheet: Sheet) -> bool:
    return sheet.breed is not None and sheet.form == "homid"


def given_weapon(view: View, name: str) -> Weapon | None:
    """The one of that name that needs no place on a sheet."""
    if key := _natural_names().get(name):
        return natural(view, key)
    blow = manoeuvres.table(view).get(manoeuvres.names(view).get(name) or "")
    if blow is None or blow.needs != "unarmed":
        return None
    punch = natural(view, "punch")
    difficulty, dice = punch.difficulty + blow.difficulty, punch.dice + blow.damage
    return replace(punch, name=blow.name, difficulty=difficulty, dice=dice, accuracy=blow.dice)


@cache
def _natural_names() -> Vocabulary[str]:
    names: list[tuple[Label, str]] = [(Phrase(f"ww.natural.{key}"), key) for key in _NATURAL]
    return Vocabulary([*names, *_ALIASES.items()])


def _read_weapon(view: View, attacker: Character, words: Words) -> Weapon | None:
    sheet, start = sheet_of(view, attacker), words.at
    carried: list[tuple[Label, Weapon | str]] = [(each.name, each) for each in sheet.weapons]
    names = Vocabulary([*carried, *_natural_names().names])
    if not take_weapon_word(view, words, names):
        return None
    if not words.sees(names) and words.sees(manoeuvres.names(view)):
        words.at = start
        return None
    chosen = words.choose(names, "weapon")
    if chosen == "claws" and _is_human_shaped(sheet):
        raise Refusal("ww.fight.no_claws", name=attacker.name)
    if isinstance(chosen, Weapon) and chosen.natural and _is_human_shaped(sheet):
        raise Refusal("ww.fight.not_in_homid", name=attacker.name, weapon=chosen.name)
    if chosen == "onslaught" and not sheet.is_spirit:
        raise Refusal("ww.fight.no_spirit", name=attacker.name)
    return natural(view, chosen, sheet) if isinstance(chosen, str) else chosen


def _for_the_distance(view: View, weapon: Weapon, metres: int | None) -> list[Manoeuvre]:
    """Past a weapon's range it is a long shot, up to twice as far."""
    if metres is not None and metres <= _POINT_BLANK:
        return [manoeuvres.table(view)["point_blank"]]
    if metres is None or not weapon.range or metres <= weapon.range:
        return []
    if metres > 2 * weapon.range:
        raise Refusal("map.too_far", metres=metres, weapon=weapon.name, most=2 * weapon.range)
    return [manoeuvres.table(view)["long_range"]]


def read_attack(view: View, attacker: Character, defender: Character, words: Words) -> Attack:
    """`[con WEAPON] [MANOEUVRES] [±N] [dif N] [daño ±N] [voluntad] [especialidad]`."""
    named = _read_weapon(view, attacker, words)
    words, chosen = reading.take_out(view, attacker, words)
    weapon = named or arsenal(view, attacker)[0]
    for each in chosen:
        if each.needs == "unarmed":
            if named:
                raise Refusal("ww.manoeuvre.one_of", first=named.name, second=each.name)
            weapon = replace(natural(view, "punch"), name=each.name)
    for each in chosen:
        if not reading.suits(each, weapon):
            raise Refusal(f"ww.manoeuvre.not_{each.needs}", name=each.name, weapon=weapon.name)
    if reading.is_ranged(weapon) and not any(each.group == "range" for each in chosen):
        chosen += _for_the_distance(view, weapon, markers.distance(view, attacker, defender))
    words, bonus = without_damage_bonus(words)
    pool = Pool(sheet_of(view, attacker).rolls("dexterity", weapon.ability), read_modifier(words))
    attempt = read_options(view, words, Attempt(pool, difficulty=weapon.difficulty))
    foreign = set(attempt.options) - set(EFFORT.split())
    if foreign or attempt.task or attempt.rival or attempt.secrecy:
        raise Refusal("attempt.not_here")
    return Attack(weapon, attempt, bonus, tuple(chosen))
