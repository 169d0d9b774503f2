"""An exchange, step by step: the attack, the defence, Drama, damage and armour."""

from typing import Self

from msgspec.structs import replace

from tirada.dice.result import Outcome, Part, Roll
from tirada.games.cthulhutech.play import framewerk
from tirada.games.cthulhutech.rules import blows, checks, harm, ledger, stance
from tirada.games.cthulhutech.rules.blows import Aim
from tirada.games.cthulhutech.rules.bodies import (
    Level,
    Mech,
    Person,
    Scale,
    Weapon,
    at_level,
    body_of,
    capacity,
    level_of,
)
from tirada.games.cthulhutech.rules.checks import Check
from tirada.games.cthulhutech.rules.traits import NAMES
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.exchange import Exchange, Result, post_attack
from tirada.table.cards.roll_card import Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Tone
from tirada.table.model.records import Character
from tirada.table.panels.fights.combat import habit
from tirada.table.rolls.last_rolls import close_roll
from tirada.table.rolls.reading.roll_options import read_modifier, read_own_options
from tirada.table.rolls.rolling import is_known_to_its_player
from tirada.table.secrecy.reader import NOBODY_KNOWN, Reader
from tirada.table.syntax.words import Words
from tirada.table.system.game import sheets_of


class Blow(Exchange, frozen=True, tag="ct.blow"):
    aim: Aim
    defence_step: int | None = None  # its place on the card; the attack comes first

    def shown_to(self, reader: Reader) -> Self:
        """Of another's weapon, only what can defend against it is known."""
        blow = super().shown_to(reader)
        if reader.reads(blow.attacker):
            return blow
        is_seen = blow.defender != NOBODY_KNOWN.id and self.aim.weapon.is_close
        skill = self.aim.weapon.skill if is_seen else "marksman"
        weapon = Weapon("", skill, 0, "trauma", Scale.VITALITY)
        return replace(blow, aim=Aim(weapon, Attempt(Pool((skill,))), "medium", surprise=False))

    def traits_used(self) -> tuple[str, ...]:
        return self.aim.attempt.pool.traits

    def step_of(self, character: Character) -> int | None:
        """Where that character's roll is, while Drama can still change it."""
        if self.reason != "drama":
            return None
        return {self.attacker: 0, self.defender: self.defence_step}.get(character.id)

    @property
    def margin(self) -> int | None:
        attack = self.card.steps[0].roll
        defence = None if self.defence_step is None else self.card.steps[self.defence_step].roll
        answer = (defence.total, defence.outcome) if defence else None
        return blows.margin((attack.total, attack.outcome), answer, attack.difficulty)


def attack(draft: Draft, attacker: Character, defender: Character, words: Words) -> None:
    aim = blows.read_aim(draft, attacker, defender, words)
    require_target(draft, defender)
    framewerk.require_leave(draft, aim.attempt, unskilled=False)
    blows.attack_check(draft, attacker, defender, aim)
    stance.spend_action(draft, attacker)
    _pay(draft, attacker, aim.attempt, aim.weapon.name)
    tags = [phrase("ct.tag.surprise")] if aim.surprise else []
    if not aim.weapon.is_close:
        tags.insert(0, phrase("ct.tag.range", range=phrase(f"ct.range.{aim.range}")))
    post = post_attack(draft, attacker, defender, aim.weapon.name, tuple(tags))
    blow = Blow(draft.scene.id, post, attacker.id, defender.id, defender.id, "defence", aim)
    can_answer = stance.can_act(draft, defender) and not aim.surprise
    if can_answer and habit(draft, defender, "defence") == "ask":
        draft.put(blow)
    else:
        defend_unasked(draft, blow)


def require_target(view: View, defender: Character) -> None:
    body = body_of(view, defender)
    if level_of(view, body) is Level.DEAD:
        key = "ct.mech.wrecked" if isinstance(body, Mech) else "character.dead"
        raise Refusal(key, name=view.need(Character, body.id).name)


def defend(draft: Draft, blow: Blow, defender: Character, words: Words) -> None:
    if words.take_all("no"):
        _roll(draft, blow, None)
        return
    words.take("con|with")
    typed = words.match(sheets_of(draft).traits(draft))
    skill = typed or blows.best_defence(draft, defender, blow.aim.weapon)
    if skill not in (usable := blows.defences(blow.aim.weapon)):
        names = tuple(NAMES.label(draft, each) for each in usable)
        raise Refusal("ct.exchange.no_such_defence", skill=NAMES.label(draft, skill), usable=names)
    if not stance.can_act(draft, defender):
        raise Refusal("fight.cannot_act", name=defender.name)
    modifier = read_modifier(words)
    attempt = read_own_options(draft, words, Attempt(Pool((skill,), modifier)), blows.EFFORT)
    framewerk.require_leave(draft, attempt, unskilled=False)
    _pay(draft, defender, attempt, NAMES.label(draft, skill))
    _roll(draft, blow, attempt)


def defend_unasked(draft: Draft, blow: Blow) -> None:
    defender = draft.need(Character, blow.defender)
    _roll(draft, blow, usual_defence(draft, defender, blow.aim))


def usual_defence(view: View, defender: Character, aim: Aim) -> Attempt | None:
    """Its standing choice or, with none, its best defence."""
    if aim.surprise or not stance.can_act(view, defender):
        return None
    choice = habit(view, defender, "defence")
    if choice == "none":
        return None
    skill = "dodge" if choice == "dodge" else blows.best_defence(view, defender, aim.weapon)
    return Attempt(Pool((skill,)))


def _pay(draft: Draft, character: Character, attempt: Attempt, title: Label) -> None:
    if points := attempt.options.get("drama"):
        ledger.spend(draft, character, ledger.on_roll(title, None), points)


def _roll(draft: Draft, blow: Blow, defence: Attempt | None) -> None:
    attacker, defender = draft.need(Character, blow.attacker), draft.need(Character, blow.defender)
    if (
        not stance.can_act(draft, attacker)
        or level_of(draft, body_of(draft, defender)) is Level.DEAD
    ):
        close(draft, blow, [Result(phrase("fight.void"), Tone.QUIET)])
        return
    check = blows.attack_check(draft, attacker, defender, _still_valid(draft, attacker, blow.aim))
    check = check if defence else blows.unopposed(draft, check, blow.aim)
    steps = _throw(draft, attacker, check, blow.aim.attempt, phrase("fight.attack_roll"))
    if defence:
        stance.fix(draft, defender)
        blow = replace(blow, defence_step=len(steps))
        check = blows.defence_check(draft, defender, defence)
        side, *price = _throw(draft, defender, check, defence, phrase("fight.defence_roll"))
        skill = phrase("ct.exchange.defence", skill=NAMES.label(draft, defence.pool.traits[0]))
        steps += [
            replace(side, roll=as_defence(draft, side.roll), tags=(skill, *side.tags)),
            *price,
        ]
    weigh(draft, with_steps(draft, blow, steps))


def _still_valid(view: View, attacker: Character, aim: Aim) -> Aim:
    """A specialty struck from the sheet while the attack waited must not jam the fight."""
    if aim.weapon.skill in view.need(Person, attacker.id).specialties:
        return aim
    options = {key: value for key, value in aim.attempt.options.items() if key != "specialty"}
    return replace(aim, attempt=replace(aim.attempt, options=options))


def _throw(
    draft: Draft, character: Character, check: Check, attempt: Attempt, title: Label
) -> list[Side]:
    who = draft.who(character)
    close_roll(draft, character.id)
    tags = framewerk.tags(attempt.options, check)
    steps = [Side(who, checks.throw(draft, character, check), title, tags)]
    if "limit" in attempt.options and (price := framewerk.strain(draft, character)):
        steps.append(Side(who, price, phrase("roll.price")))
    return steps


def as_defence(view: View, roll: Roll) -> Roll:
    """A fumbled defence reads 0."""
    if roll.outcome is not Outcome.FUMBLE:
        return roll
    return checks.scored(view, Check.of(roll), roll.hand, Part(phrase("outcome.fumble"), 0), True)


def with_steps(draft: Draft, blow: Blow, steps: list[Side]) -> Blow:
    return replace(blow, post=draft.revise(blow.post, replace(blow.card, steps=tuple(steps))))


def weigh(draft: Draft, blow: Blow) -> None:
    """Wait before damage for a player who is losing, has a roll in it and has Drama left."""
    missed = blow.margin is None
    loser = draft.need(Character, blow.attacker if missed else blow.defender)
    rolled = missed or blow.defence_step is not None
    is_told = loser.owner and is_known_to_its_player(blow.post, loser)
    may_spend = rolled and is_told and draft.need(Person, loser.id).drama
    if may_spend and stance.can_act(draft, loser) and habit(draft, loser, "drama") == "wait":
        draft.put(replace(blow, awaited=loser.id, reason="drama"))
    else:
        land(draft, blow)


def land(draft: Draft, blow: Blow) -> None:
    by = blow.margin
    if by is None:
        close(draft, blow, [Result(phrase("fight.miss"), Tone.QUIET)])
        return
    attacker, defender = draft.need(Character, blow.attacker), draft.need(Character, blow.defender)
    body, weapon = body_of(draft, defender), blow.aim.weapon
    target, impact = draft.need(Character, body.id), blows.impact(draft, weapon, body)
    results = [Result(phrase("ct.exchange.hit", margin=by))]
    if impact.kills:
        draft.put(replace(body, damage=max(body.damage, capacity(draft, body) + 1)))
        results.append(Result(phrase("ct.exchange.killed", name=target.name), Tone.BAD))
        close(draft, blow, results)
        return
    damage = blows.damage(draft, attacker, blow.aim, by).throw(draft)
    steps, stopped = [Side(draft.who(attacker), damage, phrase("sheet.damage"))], impact.cover
    if impact.armour:
        armour = blows.armour(draft, body, weapon.impact).throw(draft)
        steps.append(Side(draft.who(target), armour, phrase("ct.exchange.armour")))
        stopped = armour.total
    points = impact.points(damage.total, stopped)
    if working := _working(impact, damage.total, stopped, points):
        results.append(
            Result(phrase("ct.exchange.working", sum=working), Tone.QUIET, draft.who(target))
        )
    blow = with_steps(draft, blow, [*blow.card.steps, *steps])
    close(draft, blow, results + strike(draft, body, points))


def _working(impact: blows.Impact, rolled: int, stopped: int, points: int) -> str:
    factor = f" × {impact.times}" if impact.times > 1 else ""
    factor += f" ÷ {impact.divisor}" if impact.divisor > 1 else ""
    factor += f" − {stopped}" if stopped else ""
    return f"{rolled}{factor} → {points}" if factor else ""


def strike(draft: Draft, body: Person | Mech, points: int) -> list[Result]:
    """A badly damaged mecha passes part of each further hit on to its pilot."""
    share = points * at_level(draft, body, "pilot", 0) // 100
    results = harm.wound(draft, body, points)
    if isinstance(body, Mech) and body.pilot and share:
        results += harm.wound(draft, draft.need(Person, body.pilot), share)
    return results


def close(draft: Draft, blow: Blow, results: list[Result]) -> None:
    draft.revise(blow.post, replace(blow.card, results=tuple(results)))
    draft.drop(Blow, blow.id)
