"""An exchange: attack, defence, damage and soak."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from tirada.games.werewolf.play.attacks import EFFORT, Attack, read_attack
from tirada.games.werewolf.rules import health, manoeuvres, pools, stance, umbra
from tirada.games.werewolf.rules.manoeuvres import Manoeuvre
from tirada.games.werewolf.rules.pools import Parts
from tirada.games.werewolf.rules.sheet import Harm, Weapon, require_awake, sheet_of
from tirada.games.werewolf.rules.traits import ABILITIES, NAMES
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    Aspect,
    Duration,
    Effect,
    Modifier,
    RollKind,
    Span,
)
from tirada.table.cards.exchange import Exchange, Result, post_attack
from tirada.table.cards.powers import Condition
from tirada.table.cards.roll_card import Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions
from tirada.table.model.layout import Tone
from tirada.table.model.records import Character
from tirada.table.panels.fights.combat import habit
from tirada.table.rolls.last_rolls import close_roll
from tirada.table.rolls.reading.roll_options import read_modifier, read_own_options
from tirada.table.secrecy.reader import Reader
from tirada.table.syntax.words import Words, keywords

_ABILITIES = {"block": "brawl", "parry": "melee"}
_DEFENCES = keywords("dodge|esquivar|esquiva", "block|bloquear|bloqueo", "parry|parar|parada")


class Defence(NamedTuple):
    kind: str
    attempt: Attempt


class Strike(Exchange, frozen=True, tag="ww.strike"):
    """Its pool was settled when it was declared, with the action that it cost."""

    weapon: Weapon
    attempt: Attempt
    pool: Parts
    bonus: int = 0  # dice of damage
    manoeuvres: tuple[Manoeuvre, ...] = ()
    shot: bool = False  # which its target can tell, whatever else is hidden

    def shown_to(self, reader: Reader) -> Self:
        strike = super().shown_to(reader)
        if reader.reads(strike.attacker):
            return strike
        weapon = Weapon("", "brawl", reader.number("rolls", "usual"), 0, Harm.BASHING)
        return replace(
            strike, weapon=weapon, attempt=Attempt(Pool()), pool=(), bonus=0, manoeuvres=()
        )


def attack(draft: Draft, attacker: Character, defender: Character, words: Words) -> None:
    weapon, attempt, bonus, chosen = made = read_attack(draft, attacker, defender, words)
    umbra.require_reach(draft, attacker, defender)
    if sheet_of(draft, defender).dead:
        raise Refusal("character.dead", name=defender.name)
    held = stance.stance_of(draft, attacker)
    if weapon.name in held.unready:
        raise Refusal("ww.act.not_ready", weapon=weapon.name)
    if weapon.name in held.loaded:
        raise Refusal("ww.act.just_loaded", weapon=weapon.name)
    pool = _pay(draft, attacker, attempt, RollKind.ATTACK, weapon.name, made.modifiers).parts
    seen = () if draft.is_hidden(attacker) else chosen
    tags = tuple(manoeuvres.label(each) for each in seen if each.name != weapon.name)
    post = post_attack(draft, attacker, defender, weapon.name, tags)
    sides = attacker.id, defender.id
    strike = Strike(
        draft.scene.id, post, *sides, defender.id, "defence", weapon, attempt, pool, bonus
    )
    strike = replace(strike, manoeuvres=chosen, shot=is_shot(weapon))
    if not sheet_of(draft, defender).is_down and habit(draft, defender, "defence") == "ask":
        draft.put(strike)
    else:
        defend_unasked(draft, strike)


def _pay(
    draft: Draft,
    character: Character,
    attempt: Attempt,
    kind: RollKind,
    weapon: Label = "",
    chosen: tuple[Modifier, ...] = (),
) -> pools.Setup:
    """Spend an action, and give the pool that is left to it."""
    setup, whole = pools.for_next_action(draft, character, attempt, kind, weapon, chosen)
    stance.spend_action(draft, character, whole)
    pools.require_dice(setup.parts)
    if "willpower" in attempt.options:
        stance.spend_willpower(draft, character)
    close_roll(draft, character.id)
    return setup


def is_shot(weapon: Weapon) -> bool:
    return weapon.ability == "firearms"


def defence(view: View, defender: Character, kind: str, modifier: int = 0) -> Defence:
    traits = sheet_of(view, defender).rolls("dexterity", _ABILITIES.get(kind, view.rule("dodge")))
    return Defence(kind, Attempt(Pool(traits, modifier), difficulty=view.number("rolls", kind)))


def defences_left(view: View, defender: Character, kind: str) -> list[int]:
    """The dice of each defence of that kind that it could still make in this turn."""
    if sheet_of(view, defender).is_down:
        return []
    setup = pools.set_up(view, defender, defence(view, defender, kind).attempt, RollKind.DEFENCE)
    each_action = stance.stance_of(view, defender).dice_of_each_action(pools.size(setup.parts))
    return [dice for dice in each_action if dice > 0]


def defend(draft: Draft, strike: Strike, defender: Character, words: Words) -> None:
    if words.take_all("no"):
        _resolve(draft, strike, None)
        return
    words.take("con|with")
    kinds = {"dodge": "dodge", draft.rule("dodge"): "dodge", "brawl": "block", "melee": "parry"}
    ability = words.match(NAMES.vocabulary(draft, ABILITIES))
    kind = kinds.get(ability) if ability else words.match(_DEFENCES) or "dodge"
    if kind is None:
        raise Refusal("ww.fight.no_such_defence", ability=NAMES.label(draft, draft.rule("dodge")))
    if strike.shot and kind != "dodge":
        raise Refusal("ww.fight.shot")
    require_awake(draft, defender)
    attempt = defence(draft, defender, kind, read_modifier(words)).attempt
    _resolve(draft, strike, Defence(kind, read_own_options(draft, words, attempt, EFFORT)))


def standing_defence(view: View, defender: Character, shot: bool) -> Defence | None:
    """The one that it makes unasked. One who would block or parry dodges a shot."""
    kind = habit(view, defender, "defence")
    if kind in ("ask", "none"):
        return None
    kind = "dodge" if shot else kind
    return defence(view, defender, kind) if defences_left(view, defender, kind) else None


def defend_unasked(draft: Draft, strike: Strike) -> None:
    defender = draft.need(Character, strike.defender)
    _resolve(draft, strike, standing_defence(draft, defender, strike.shot))


def _resolve(draft: Draft, strike: Strike, answer: Defence | None) -> None:
    attacker, defender = (draft.need(Character, id) for id in (strike.attacker, strike.defender))
    is_over = sheet_of(draft, attacker).is_down or sheet_of(draft, defender).dead
    if is_over or not umbra.can_reach(draft, attacker, defender):
        close(draft, strike, [], [Result(phrase("fight.void"), Tone.QUIET)])
        return
    defending = _pay(draft, defender, answer.attempt, RollKind.DEFENCE) if answer else None
    made = Attack(strike.weapon, strike.attempt, strike.bonus, strike.manoeuvres)
    aiming = replace(made.aim(draft, attacker), parts=strike.pool)
    steps = [_throw(draft, attacker, aiming, strike.attempt, phrase("fight.attack_roll"))]
    if answer and defending:
        title = phrase(f"ww.fight.{answer.kind}")
        steps.append(_throw(draft, defender, defending, answer.attempt, title))
    net = steps[0].roll.total - (steps[1].roll.total if answer else 0)
    if net <= 0:
        close(draft, strike, steps, [Result(phrase("fight.miss"), Tone.QUIET)])
        return
    harming = made.damage(draft, attacker, net)
    steps.append(_throw(draft, attacker, harming, Attempt(Pool()), phrase("sheet.damage")))
    soaked, results = health.take(draft, defender, steps[-1].roll.total, strike.weapon)
    close(draft, strike, steps + soaked, results + follow_through(draft, strike, defender))


def follow_through(draft: Draft, strike: Strike, defender: Character) -> list[Result]:
    """What a hit's manoeuvres do besides damage."""
    if sheet_of(draft, defender).is_down:
        return []
    if any(each.holds for each in strike.manoeuvres):
        penalty = Effect(Aspect.DICE, draft.number("penalties", "held"), "group:physical")
        lasts = Duration(Span.TURNS, draft.number("limits", "held_turns"))
        conditions.begin(draft, defender, Condition(phrase("ww.fight.held"), (penalty,), lasts))
    if not any(each.knocks_down for each in strike.manoeuvres):
        return []
    held = stance.stance_of(draft, defender)
    draft.put(replace(held, prone=True, once=(*held.once, "fall")))
    return [Result(phrase("ww.act.fell", name=defender.name), Tone.BAD)]


def _throw(
    draft: Draft, character: Character, setup: pools.Setup, attempt: Attempt, title: Label
) -> Side:
    roll = pools.throw(draft, setup)
    return Side(draft.who(character), roll, title, pools.tags(attempt.options) + setup.tags)


def close(draft: Draft, strike: Strike, steps: list[Side], results: list[Result]) -> None:
    draft.revise(strike.post, replace(strike.card, steps=tuple(steps), results=tuple(results)))
    draft.drop(Strike, strike.id)
