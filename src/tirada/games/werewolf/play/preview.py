"""The exact odds of an attack, for each number of actions that could be declared."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from itertools import chain, repeat

from msgspec.structs import replace

from tirada.games.werewolf.play import exchanges
from tirada.games.werewolf.play.attacks import Attack, read_attack
from tirada.games.werewolf.rules import health, pools, stance, umbra
from tirada.games.werewolf.rules.sheet import sheet_of
from tirada.games.werewolf.rules.successes import Reckoning
from tirada.language import Refusal, phrase
from tirada.table.cards.effects import (
    RollKind,
)
from tirada.table.commands.fights.combat import target_of
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.records import Character
from tirada.table.rolls.odds_layout import attack_preview
from tirada.table.syntax.words import Words

_MOST_SHOWN = 4


def preview(view: View, attacker: Character, words: Words) -> Blocks:
    """Against a target that the member may not read, nothing is dodged or soaked."""
    defender = target_of(view, attacker, words)
    attack = read_attack(view, attacker, defender, words)
    umbra.require_reach(view, attacker, defender)
    attempt = attack.attempt
    if attempt.guarded:
        raise Refusal("odds.hidden_difficulty")
    known, held = defender if view.knows(defender) else None, stance.stance_of(view, attacker)
    if not held.left:
        raise Refusal("fight.no_actions", name=attacker.name)
    if "willpower" in attempt.options:
        stance.require_willpower(view, attacker)
    whole = pools.size(attack.aim(view, attacker).parts)
    answer = known and exchanges.standing_defence(view, known, exchanges.is_shot(attack.weapon))
    dodges = exchanges.defences_left(view, known, answer.kind) if known and answer else []
    # Willpower helps one roll in a turn.
    later = replace(attempt, options={k: v for k, v in attempt.options.items() if k != "willpower"})
    rows = {}
    is_fixed = held.used or sheet_of(view, attacker).frenzy
    for actions in (held.declared,) if is_fixed else range(1, max(_MOST_SHOWN, held.declared) + 1):
        pools_left = replace(held, declared=actions).dice_of_each_action(whole)
        if pools_left[0] > 0 or actions == held.declared:
            rows[actions] = [
                odds(
                    view,
                    attacker,
                    known,
                    attack._replace(attempt=later if place else attempt),
                    dice,
                    dodge,
                )
                for place, (dice, dodge) in enumerate(
                    zip(pools_left, chain(dodges, repeat(0)), strict=False)
                )
            ]
    note = phrase("ww.fight.preview_known" if known else "ww.fight.preview_guessed")
    return attack_preview(rows, held.declared, note)


def odds(
    view: View,
    attacker: Character,
    defender: Character | None,
    attack: Attack,
    dice: int,
    dodge: int,
) -> tuple[Fraction, Fraction]:
    """The chance to hit, and the mean health levels dealt with misses counted."""
    aiming = attack.aim(view, attacker).how
    dodging, soaking = aiming, None
    if defender:
        if answer := exchanges.standing_defence(view, defender, exchanges.is_shot(attack.weapon)):
            dodging = pools.set_up(view, defender, answer.attempt, RollKind.DEFENCE).how
        soaking = health.soak(view, defender, attack.weapon)
    soak = (pools.size(soaking.parts), soaking.how) if soaking else (0, aiming)
    nets, mean = _excess(dice, aiming, dodge, dodging), Fraction()
    for net, chance in nets.items():
        harming = attack.damage(view, attacker, net)
        levels = _excess(pools.size(harming.parts), harming.how, *soak)
        mean += chance * sum(count * other for count, other in levels.items())
    return sum(nets.values(), Fraction()), mean


@lru_cache(maxsize=512)
def _excess(dice: int, how: Reckoning, against: int, their_way: Reckoning) -> dict[int, Fraction]:
    """The chance of each positive lead of one pool's successes over another's."""
    leads: dict[int, Fraction] = defaultdict(Fraction)
    ours, theirs = pools.chances(dice, how), pools.chances(against, their_way).results
    totals = [(total, chance) for (total, _), chance in ours.results.items()]
    if ours.omitted:  # the endless tail of a specialty counts as the least that it can be
        totals.append((max(totals)[0] + 1, ours.omitted))
    for mine, chance in totals:
        for (other, _), answer in theirs.items():
            if mine > other:
                leads[mine - other] += chance * answer
    return dict(leads)
