"""The exact odds of an attack, for each number of actions that could be declared."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from tirada.dice import notation
from tirada.dice.exact import distribution
from tirada.dice.result import Outcome
from tirada.games.cthulhutech.play import exchanges
from tirada.games.cthulhutech.rules import blows, checks, ledger, stance
from tirada.games.cthulhutech.rules.blows import Aim, Impact
from tirada.games.cthulhutech.rules.bodies import body_of, capacity
from tirada.games.cthulhutech.rules.checks import Check
from tirada.language import Refusal, phrase
from tirada.table.commands.fights.combat import target_of
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.records import Character
from tirada.table.rolls.odds_layout import attack_preview
from tirada.table.syntax.words import Words
from tirada.table.system.rolls import Result


def preview(view: View, attacker: Character, words: Words) -> Blocks:
    """Against a target that the member may not read, a stated stand-in takes its place."""
    if attacker.vehicle:
        raise Refusal("fight.cannot_act", name=attacker.name)
    defender = target_of(view, attacker, words)
    aim = blows.read_aim(view, attacker, defender, words)
    known = view.knows(defender)
    if not stance.actions_left(view, attacker):
        raise Refusal("fight.no_actions", name=attacker.name)
    options, target = aim.attempt.options, defender if known else None
    ledger.require_points(view, attacker, options.get("drama", 0))
    # Drama is spent on one attack, and so are the points that take dice from it.
    plain = replace(aim.attempt, options={k: v for k, v in options.items() if k != "drama"})
    first = checks.hindered(view, attacker, blows.attack_check(view, attacker, target, aim))
    later = blows.attack_check(view, attacker, target, replace(aim, attempt=plain))

    def odds_among(actions: int, check: Check) -> tuple[Fraction, Fraction]:
        check = check.without(checks.ACTIONS).plus(checks.ACTIONS, stance.penalty(view, actions))
        return odds(view, attacker, target, aim, check)

    declared = stance.declared(view, attacker)
    left = {actions: actions for actions in range(1, stance.most_actions(view, attacker) + 1)}
    if stance.stance_of(view, attacker).fixed:
        left = {declared: stance.actions_left(view, attacker)}
    rows = {}
    for actions, attacks in left.items():
        opening = odds_among(actions, first)
        following = opening if later == first or attacks == 1 else odds_among(actions, later)
        rows[actions] = [opening] + [following] * (attacks - 1)
    usual = view.number("difficulty", "average")
    note = phrase("ct.preview.known") if known else phrase("ct.preview.guessed", total=usual)
    return attack_preview(rows, declared, note)


def odds(
    view: View, attacker: Character, defender: Character | None, aim: Aim, check: Check
) -> tuple[Fraction, Fraction]:
    """The chance to hit, and the mean damage with misses counted."""
    answers: dict[Result | None, Fraction] = {None: Fraction(1)}
    impact = Impact()
    if defender is None and not aim.surprise:
        answers = {(view.number("difficulty", "average"), None): Fraction(1)}
    elif defender:
        impact = blows.impact(view, aim.weapon, body_of(view, defender))
        if attempt := exchanges.usual_defence(view, defender, aim):
            defence = checks.hindered(view, defender, blows.defence_check(view, defender, attempt))
            answers = defaultdict(Fraction)
            for (total, outcome), chance in checks.chances(view, defence).results.items():
                answers[defence.bonus if outcome is Outcome.FUMBLE else total, outcome] += chance
        else:
            check = blows.unopposed(view, check, aim)
    margins: dict[int, Fraction] = defaultdict(Fraction)
    for result, chance in checks.chances(view, check).results.items():
        for answer, other in answers.items():
            if (by := blows.margin(result, answer, check.difficulty)) is not None:
                margins[by] += chance * other
    hit, mean = sum(margins.values(), Fraction()), Fraction()
    if defender and impact.kills:
        body = body_of(view, defender)
        return hit, hit * max(0, capacity(view, body) + 1 - body.damage)
    for by, chance in margins.items():
        damage = blows.damage(view, attacker, aim, by)
        mean += chance * _mean_damage(max(1, damage.dice), damage.bonus, impact)
    return hit, mean


@lru_cache(maxsize=512)
def _mean_damage(dice: int, bonus: int, impact: Impact) -> Fraction:
    armour = _sums(impact.armour)
    weighted = sum(
        impact.points(rolled + bonus, stopped + impact.cover) * weight * other
        for rolled, weight in _sums(dice).items()
        for stopped, other in armour.items()
    )
    return Fraction(weighted, 10 ** (dice + impact.armour))


def _sums(dice: int) -> dict[int, int]:
    """How many hands of that many d10 add up to each total."""
    if not dice:
        return {0: 1}
    totals = distribution.odds(notation.parse(f"{dice}d10")).totals
    return {total: int(chance * 10**dice) for total, chance in totals.items()}
