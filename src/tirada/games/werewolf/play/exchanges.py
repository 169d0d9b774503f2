"""An exchange: attack, dodge, damage and soak."""

from functools import cache
from typing import Self

from msgspec.structs import replace

from tirada.dice.result import Part
from tirada.games.werewolf.rules import health, pools, stance
from tirada.games.werewolf.rules.pools import Parts
from tirada.games.werewolf.rules.sheet import Harm, Weapon, require_awake, sheet_of
from tirada.games.werewolf.rules.traits import ABILITIES, NAMES
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    RollKind,
)
from tirada.table.cards.exchange import Exchange, Result, post_attack
from tirada.table.cards.roll_card import Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Tone
from tirada.table.model.records import Character
from tirada.table.panels.combat import habit
from tirada.table.rolls.last_rolls import close_roll
from tirada.table.rolls.roll_options import (
    read_modifier,
    read_options,
    read_own_options,
    take_weapon_word,
    without_damage_bonus,
)
from tirada.table.secrecy.reader import Reader
from tirada.table.syntax.words import Vocabulary, Words

EFFORT = "willpower specialty"
_NATURAL = {"claws": Harm.AGGRAVATED, "bite": Harm.AGGRAVATED, "punch": Harm.BASHING}
_ALIASES = {
    "garra": "claws",
    "claw": "claws",
    "mordedura": "bite",
    "puños": "punch",
    "puño": "punch",
}


class Strike(Exchange, frozen=True, tag="ww.strike"):
    """Its pool was settled when it was declared, with the action that it cost."""

    weapon: Weapon
    attempt: Attempt
    pool: Parts
    bonus: int = 0  # dice of damage

    def shown_to(self, reader: Reader) -> Self:
        strike = super().shown_to(reader)
        if reader.reads(strike.attacker):
            return strike
        weapon = Weapon("", "brawl", reader.number("rolls", "usual"), 0, Harm.BASHING)
        return replace(strike, weapon=weapon, attempt=Attempt(Pool()), pool=(), bonus=0)


def natural(view: View, key: str) -> Weapon:
    difficulty, dice = view.number("natural_difficulty", key), view.number("natural_damage", key)
    return Weapon(Phrase(f"ww.natural.{key}"), "brawl", difficulty, dice, _NATURAL[key], True)


def natural_weapons(view: View) -> list[Weapon]:
    return [natural(view, key) for key in _NATURAL]


def arsenal(view: View, character: Character) -> list[Weapon]:
    """What is on offer. A GM may allow claws or a bite to anyone, so they can always be typed."""
    sheet = sheet_of(view, character)
    keys = ("punch",) if sheet.form in ("homid", "glabro") else tuple(_NATURAL)
    own = [natural(view, key) for key in keys]
    return [*sheet.weapons, *own] if len(own) == 1 else [*own, *sheet.weapons]


@cache
def _natural_names() -> Vocabulary[str]:
    names: list[tuple[Label, str]] = [(Phrase(f"ww.natural.{key}"), key) for key in _NATURAL]
    return Vocabulary([*names, *_ALIASES.items()])


def _read_weapon(view: View, attacker: Character, words: Words) -> Weapon:
    carried: list[tuple[Label, Weapon | str]] = [
        (each.name, each) for each in sheet_of(view, attacker).weapons
    ]
    names = Vocabulary([*carried, *_natural_names().names])
    if not take_weapon_word(view, words, names):
        return arsenal(view, attacker)[0]
    chosen = words.choose(names, "weapon")
    return natural(view, chosen) if isinstance(chosen, str) else chosen


def read_attack(view: View, attacker: Character, words: Words) -> tuple[Weapon, Attempt, int]:
    """`[con WEAPON] [±N] [dif N] [daño ±N] [voluntad] [especialidad]`."""
    weapon = _read_weapon(view, attacker, words)
    words, bonus = without_damage_bonus(words)
    pool = Pool(("dexterity", weapon.ability), read_modifier(words))
    attempt = read_options(view, words, Attempt(pool, difficulty=weapon.difficulty))
    foreign = set(attempt.options) - set(EFFORT.split())
    if foreign or attempt.task or attempt.rival or attempt.secrecy:
        raise Refusal("attempt.not_here")
    return weapon, attempt, bonus


def attack(draft: Draft, attacker: Character, defender: Character, words: Words) -> None:
    weapon, attempt, bonus = read_attack(draft, attacker, words)
    if sheet_of(draft, defender).dead:
        raise Refusal("character.dead", name=defender.name)
    held = stance.stance_of(draft, attacker)
    if weapon.name in held.unready:
        raise Refusal("ww.act.not_ready", weapon=weapon.name)
    if weapon.name in held.loaded:
        raise Refusal("ww.act.just_loaded", weapon=weapon.name)
    pool = _pay(draft, attacker, attempt, RollKind.ATTACK, weapon.name).parts
    post = post_attack(draft, attacker, defender, weapon.name, ())
    sides = attacker.id, defender.id
    strike = Strike(
        draft.scene.id, post, *sides, defender.id, "defence", weapon, attempt, pool, bonus
    )
    if not sheet_of(draft, defender).is_down and habit(draft, defender, "defence") == "ask":
        draft.put(strike)
    else:
        defend_unasked(draft, strike)


def _pay(
    draft: Draft, character: Character, attempt: Attempt, kind: RollKind, weapon: Label = ""
) -> pools.Setup:
    """Spend an action, and give the pool that is left to it."""
    setup, whole = pools.for_next_action(draft, character, attempt, kind, weapon)
    stance.spend_action(draft, character, whole)
    pools.require_dice(setup.parts)
    if "willpower" in attempt.options:
        stance.spend_willpower(draft, character)
    close_roll(draft, character.id)
    return setup


def dodge_attempt(view: View, modifier: int = 0) -> Attempt:
    pool = Pool(("dexterity", view.rule("dodge")), modifier)
    return Attempt(pool, difficulty=view.number("rolls", "dodge"))


def dodges_left(view: View, defender: Character) -> list[int]:
    """The dice of each dodge that it could still make in this turn."""
    if sheet_of(view, defender).is_down:
        return []
    whole = pools.size(pools.set_up(view, defender, dodge_attempt(view), RollKind.DEFENCE).parts)
    return [it for it in stance.stance_of(view, defender).dice_of_each_action(whole) if it > 0]


def dodge_dice(view: View, defender: Character) -> int:
    """Zero when it cannot dodge."""
    return next(iter(dodges_left(view, defender)), 0)


def defend(draft: Draft, strike: Strike, defender: Character, words: Words) -> None:
    if words.take_all("no"):
        _resolve(draft, strike, None)
        return
    words.take("con|with")
    ability = words.match(NAMES.vocabulary(draft, ABILITIES))
    if ability not in (None, "dodge", draft.rule("dodge")):
        raise Refusal("ww.fight.only_dodge", ability=NAMES.label(draft, draft.rule("dodge")))
    require_awake(draft, defender)
    dodge = dodge_attempt(draft, read_modifier(words))
    _resolve(draft, strike, read_own_options(draft, words, dodge, EFFORT))


def will_dodge(view: View, defender: Character) -> bool:
    return habit(view, defender, "defence") == "dodge" and dodge_dice(view, defender) > 0


def defend_unasked(draft: Draft, strike: Strike) -> None:
    dodges = will_dodge(draft, draft.need(Character, strike.defender))
    _resolve(draft, strike, dodge_attempt(draft) if dodges else None)


def _resolve(draft: Draft, strike: Strike, dodge: Attempt | None) -> None:
    attacker, defender = (draft.need(Character, id) for id in (strike.attacker, strike.defender))
    if sheet_of(draft, attacker).is_down or sheet_of(draft, defender).dead:
        close(draft, strike, [], [Result(phrase("fight.void"), Tone.QUIET)])
        return
    dodging = _pay(draft, defender, dodge, RollKind.DEFENCE) if dodge else None
    aiming = pools.set_up(
        draft, attacker, strike.attempt, RollKind.ATTACK, weapon=strike.weapon.name
    )
    title = phrase("fight.attack_roll")
    steps = [_throw(draft, attacker, replace(aiming, parts=strike.pool), strike.attempt, title)]
    if dodge and dodging:
        steps.append(_throw(draft, defender, dodging, dodge, phrase("ww.fight.dodge")))
    net = steps[0].roll.total - (steps[1].roll.total if dodge else 0)
    if net <= 0:
        close(draft, strike, steps, [Result(phrase("fight.miss"), Tone.QUIET)])
        return
    harming = damage(draft, attacker, strike.weapon, net, strike.bonus)
    steps.append(_throw(draft, attacker, harming, Attempt(Pool()), phrase("sheet.damage")))
    soaked, results = health.take(draft, defender, steps[-1].roll.total, strike.weapon)
    close(draft, strike, steps + soaked, results)


def _throw(
    draft: Draft, character: Character, setup: pools.Setup, attempt: Attempt, title: Label
) -> Side:
    roll = pools.throw(draft, setup)
    return Side(draft.who(character), roll, title, pools.tags(attempt.options) + setup.tags)


def damage(
    view: View, attacker: Character, weapon: Weapon, net: int, bonus: int = 0
) -> pools.Setup:
    attempt = Attempt(Pool(("strength",) if weapon.adds_strength else (), bonus))
    extra = Part(weapon.name, weapon.dice), Part(phrase("ww.fight.extra"), net - 1)
    return pools.set_up(view, attacker, attempt, RollKind.DAMAGE, extra=extra)


def close(draft: Draft, strike: Strike, steps: list[Side], results: list[Result]) -> None:
    draft.revise(strike.post, replace(strike.card, steps=tuple(steps), results=tuple(results)))
    draft.drop(Strike, strike.id)
