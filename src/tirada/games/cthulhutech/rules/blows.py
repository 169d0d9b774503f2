"""The arithmetic of a blow: who it is aimed at, by how much it hits, and what it does."""

from dataclasses import dataclass
from math import ceil

from msgspec.structs import replace

from tirada.dice.result import Outcome, Part
from tirada.games.cthulhutech.rules import checks
from tirada.games.cthulhutech.rules.bodies import (
    RANGES,
    SIZES,
    Level,
    Mech,
    Person,
    Scale,
    Weapon,
    at_level,
    body_of,
    level_of,
    rating,
    toughness,
    trait,
)
from tirada.games.cthulhutech.rules.checks import Check
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    Occasion,
    RollKind,
)
from tirada.table.characters import markers
from tirada.table.drafting.view import View
from tirada.table.effects import sums
from tirada.table.model.records import Character
from tirada.table.model.values import Value
from tirada.table.rolls.reading.roll_options import (
    read_modifier,
    read_own_options,
    take_weapon_word,
    without_damage_bonus,
)
from tirada.table.syntax.words import Vocabulary, Words, keywords
from tirada.table.system.game import roll_rules_of
from tirada.table.system.rolls import Result

RANGE = Phrase("ct.part.range")
EFFORT = "drama limit specialty"
_RANGE_WORD, _SURPRISE_WORD = "alcance|range", "sorpresa|por sorpresa|surprise"
_UNARMED = Phrase("ct.weapon.unarmed")


class Aim(Value, frozen=True):
    """An attack as it was declared."""

    weapon: Weapon
    attempt: Attempt
    range: str
    surprise: bool
    bonus: int = 0  # dice of damage


def arsenal(body: Person | Mech) -> list[Weapon]:
    """Its weapons, those that have shut down too, and last its bare hands."""
    scale = Scale.INTEGRITY if isinstance(body, Mech) else Scale.VITALITY
    shifted = isinstance(body, Person) and body.shifted
    own = (each for each in body.weapons if each.of_form == shifted)
    return [*own, Weapon(_UNARMED, "fighting", 0, "trauma", scale)]


def working(body: Person | Mech) -> list[Weapon]:
    down = body.down if isinstance(body, Mech) else ()
    return [weapon for weapon in arsenal(body) if weapon.name not in down]


def read_aim(view: View, attacker: Character, defender: Character, words: Words) -> Aim:
    """`[con WEAPON]` and then, in any order, `[alcance RANGE|METRES] [sorpresa] [±N] [OPTIONS]`."""
    weapon = _read_weapon(view, body_of(view, attacker), words)
    words, bonus = without_damage_bonus(words)
    band, surprise, modifier, others = None, False, 0, ""
    while not words.done:
        if words.take(_RANGE_WORD):
            if band:
                raise Refusal("ct.weapon.two_ranges")
            band = _read_range(weapon, words)
        elif words.take(_SURPRISE_WORD):
            surprise = True
        elif words.peek() in ("+", "-"):
            modifier += read_modifier(words)
        else:
            start = words.position
            if words.peek().isalpha():
                words.take("con|with")
                words.choose(_attack_options(view), "option")
                words.take("x")
            else:
                words.at += 1
            others += words.text[start : words.position]
    attempt = read_own_options(
        view, Words(others), Attempt(Pool((weapon.skill,), modifier)), EFFORT
    )
    if weapon.ranges and not (band or weapon.is_close):
        metres = markers.distance(view, attacker, defender)
        band = None if metres is None else _band_at(weapon, metres)
    return Aim(weapon, attempt, band or "medium", surprise, bonus)


def _attack_options(view: View) -> Vocabulary[str]:
    return keywords(
        _RANGE_WORD, _SURPRISE_WORD, *(each.names for each in roll_rules_of(view).options)
    )


def _read_weapon(view: View, body: Person | Mech, words: Words) -> Weapon:
    weapons = arsenal(body)
    names: list[tuple[Label, Weapon]] = [(weapon.name, weapon) for weapon in weapons]
    names += [(alias, weapons[-1]) for alias in ("puños", "golpe", "pelea", "fists", "unarmed")]
    if take_weapon_word(view, words, known := Vocabulary(names)):
        weapon = words.choose(known, "weapon")
    elif len(weapons) > 2:
        raise Refusal("ct.weapon.which", names=tuple(each.name for each in weapons))
    else:
        weapon = weapons[0]
    if weapon not in working(body):
        raise Refusal("ct.weapon.down", name=weapon.name)
    return weapon


def _read_range(weapon: Weapon, words: Words) -> str:
    if weapon.is_close:
        raise Refusal("ct.weapon.no_range", name=weapon.name)
    if not words.peek().isdigit():
        names: list[tuple[Label, str]] = [(phrase(f"ct.range.{each}"), each) for each in RANGES]
        return words.choose(Vocabulary(names), "range")
    metres = words.number(RANGE, 0, 999_999)
    words.take("m|metros|metres|meters")
    if not weapon.ranges:
        raise Refusal("ct.weapon.no_metres", name=weapon.name)
    return _band_at(weapon, metres)


def _band_at(weapon: Weapon, metres: int) -> str:
    for band, end in zip(RANGES, weapon.ranges, strict=True):
        if metres <= end:
            return band
    raise Refusal("ct.weapon.too_far", name=weapon.name, metres=weapon.ranges[-1])


def attack_check(view: View, attacker: Character, defender: Character | None, aim: Aim) -> Check:
    check = checks.check_for(view, attacker, aim.attempt, RollKind.ATTACK, aim.weapon.name)
    if not aim.weapon.is_close:
        check = check.plus(RANGE, view.number("range", aim.range))
    if defender:
        mine, theirs = (SIZES.index(body_of(view, each).size) for each in (attacker, defender))
        step = view.number("size", "size_step")
        check = check.plus(phrase("ct.trait.size"), (theirs - mine) * step)
    return check


def unopposed(view: View, check: Check, aim: Aim) -> Check:
    """A shot at a target that does not defend has a difficulty in place of its range modifier."""
    if aim.weapon.is_close or aim.surprise:
        return check
    return replace(check.without(RANGE), difficulty=view.number("range_difficulty", aim.range))


def defences(weapon: Weapon) -> tuple[str, ...]:
    if weapon.skill == "fighting":
        return "dodge", "armed_fighting", "fighting"
    return ("dodge", "armed_fighting") if weapon.is_close else ("dodge",)


def best_defence(view: View, defender: Character, weapon: Weapon) -> str:
    person = view.need(Person, defender.id)
    return max(defences(weapon), key=lambda skill: trait(view, person, skill))


def defence_check(view: View, defender: Character, attempt: Attempt) -> Check:
    check = checks.check_for(view, defender, attempt, RollKind.DEFENCE)
    return check.without(checks.ACTIONS) if view.rule("defence_penalty") == "exempt" else check


def margin(attack: Result, defence: Result | None, difficulty: int | None) -> int | None:
    """By how much the attack hits, or None. A fumbled defence's total already reads 0."""
    total, outcome = attack
    if outcome is Outcome.FUMBLE:
        return None
    if difficulty is not None:
        return total - difficulty if total >= difficulty else None
    against, how = defence or (0, None)
    if how is Outcome.FUMBLE:
        return max(1, total - against)
    return total - against if total > against else None


def damage(view: View, attacker: Character, aim: Aim, by: int) -> sums.Sum:
    dice, weapon = ceil(by / view.number("blows", "margin_step")), aim.weapon
    if view.rule("margin_dice") == "capped":
        dice = min(dice, view.number("blows", "margin_cap"))
    more = [Part(weapon.name, weapon.dice), Part(phrase("attempt.modifier"), aim.bonus)]
    strength = given = 0
    for part in checks.trait_parts(view, body_of(view, attacker), "strength") * weapon.is_close:
        strength += part.value
        more.append(Part(part.label, _strength_dice(view, strength) - given))
        given += more[-1].value
    pool = Part(phrase("ct.part.margin", margin=by), dice), *(it for it in more if it.value)
    occasion = Occasion(RollKind.DAMAGE, ("strength",) * weapon.is_close)
    return sums.modified(view, attacker.id, occasion, pool)


def _strength_dice(view: View, strength: int) -> int:
    weak, strong, step = view.numbers("strength").values()
    if strength >= strong:
        return 1 + (strength - strong) // step
    return -1 if strength <= weak else 0


@dataclass(frozen=True, slots=True)
class Impact:
    """How a weapon's rolled points reach one target."""

    armour: int = 0  # dice
    cover: int = 0  # points that are stopped besides
    times: int = 1
    divisor: int = 1
    kills: bool = False  # with no roll at all

    def points(self, rolled: int, stopped: int) -> int:
        return max(0, max(0, rolled) * self.times // self.divisor - max(0, stopped))


def armour(view: View, body: Person | Mech, against: str) -> sums.Sum:
    """What its level of damage has left of it."""
    key = f"{against}_armour"
    pool = checks.trait_parts(view, body, key)
    whole = sum(part.value for part in pool)
    lost = Part(
        level_of(view, body).label, whole * at_level(view, body, "armour", 100) // 100 - whole
    )
    kept = tuple(part for part in (*pool, lost) if part.value)
    return sums.modified(view, body.id, Occasion(RollKind.SOAK, (key,)), kept)


def impact(view: View, weapon: Weapon, body: Person | Mech) -> Impact:
    """At the level that holds before the hit."""
    scale = view.number("blows", "scale")
    if isinstance(body, Mech) and weapon.scale is Scale.VITALITY:
        ratio, level = rating(view, body, "scale"), level_of(view, body)
        if level.reaches(Level.MODERATE):
            ratio = min(ratio, scale if level.reaches(Level.SERIOUS) else max(scale, ratio // 2))
        return Impact(divisor=ratio)
    soak = armour(view, body, weapon.impact)
    dice, cover = max(0, soak.dice), soak.bonus
    if isinstance(body, Person) and weapon.scale is Scale.INTEGRITY:
        if not body.giant and toughness(view, body) <= view.number("blows", "kills"):
            return Impact(kills=True)
        return Impact(dice, cover, times=scale)
    return Impact(dice, cover)
