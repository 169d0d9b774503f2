"""Which of the things that people type are a Framewerk test, and which a plain sum."""

import dataclasses

from msgspec.structs import replace

from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, attribute_of
from tirada.language import Refusal
from tirada.table.cards.attempt import SUM, TEST, Attempt, Pool
from tirada.table.drafting.view import View
from tirada.table.rolls.reading import labels
from tirada.table.rolls.reading.numeric_pools import D10s, as_d10s, with_modifier
from tirada.table.syntax.words import keywords

_SUMMED = keywords(
    "damage|daño|daños|dmg",
    "armour|armor|armadura|blindaje",
    "initiative|iniciativa|init|ini",
)


def recognise(view: View, attempt: Attempt) -> Attempt:
    d10s = as_d10s(attempt.pool)
    if attempt.is_plain and (d10s is None or not _could_be_a_test(d10s)):
        return attempt
    if TEST.key not in attempt.options and _is_summed(attempt):
        return attempt
    if d10s is None:
        return replace(attempt, pool=_without_its_attribute(view, attempt.pool))
    base = sum(d10s.numbers)
    if d10s.is_bare and d10s.added and d10s.target is None:
        return replace(attempt, pool=Pool(dice=d10s.count, modifier=base))
    test = with_modifier(f"{d10s.count}d10", base) if d10s.added else f"{base}d10"
    if d10s.target:
        test += f" dif {d10s.target.face}"
    summed = SUM.after(attempt.what)
    refusal = Refusal("ct.test.or_sum", text=attempt.what, test=test, sum=summed)
    raise refusal.offering(attempt.what, test, summed)


def _could_be_a_test(d10s: D10s) -> bool:
    """A bare number could be the number of dice."""
    if not d10s.added:
        return not d10s.subtracted and len(d10s.numbers) == 1 and d10s.numbers[0] > 0
    reaches = d10s.target is None or d10s.target.comparison == ">="
    return reaches and d10s.count >= 0 and dataclasses.replace(d10s, subtracted=0).is_bare


def _is_summed(attempt: Attempt) -> bool:
    """Damage, armour and initiative are, whatever their dice."""
    is_judged = attempt.difficulty is not None or attempt.rival or attempt.task or attempt.options
    plain = attempt.is_plain and not is_judged
    if labels.is_about(attempt.label, _SUMMED):
        if plain:
            return True
    elif not (plain and labels.mentions(attempt.label, _SUMMED)):
        return False
    test, label = TEST.after(attempt.what), attempt.label or ""
    if not attempt.is_plain:
        raise Refusal("ct.test.not_for_label", label=label, test=test).offering(attempt.what, test)
    summed = SUM.after(attempt.what)
    refusal = Refusal("ct.test.or_sum", text=f"{attempt.what} ({label})", test=test, sum=summed)
    raise refusal.offering(attempt.what, test, summed)


def _without_its_attribute(view: View, pool: Pool) -> Pool:
    """`Intelecto + Informática` is how some write the test of Informática."""
    skills = [key for key in pool.traits if key not in ATTRIBUTES]
    if len(skills) == 1 and sorted(pool.traits) == sorted((*skills, attribute_of(view, skills[0]))):
        return replace(pool, traits=tuple(skills))
    return pool
