"""Which of the things that people type are a Storyteller pool, and what it is rolled for."""

import re

from msgspec.structs import replace

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.attempt import SUM, TEST, Attempt, Option, Pool
from tirada.table.rolls.reading import labels
from tirada.table.rolls.reading.numeric_pools import D10s, as_d10s, with_modifier
from tirada.table.syntax.words import Words, keywords

WILLPOWER = Option("willpower|voluntad|fuerza de voluntad|wp|fdv", spends=True)
SPECIALTY = Option("specialty|especialidad|speciality", lasting=True)
SOAK = Option("soak|absorción|absorber|absorbo|absorbe|soaking", classifies=True)
DAMAGE = Option("damage|daño|dmg", classifies=True)

_WOUND_ROLLS = {SOAK.key: (SOAK, "stamina"), DAMAGE.key: (DAMAGE, "strength")}
_PURPOSES = keywords(SOAK.names, DAMAGE.names, "initiative|iniciativa|init|ini")
# `5 d7` and `5d7` are how some give a pool and its difficulty. Nobody owns a d5, a d7 or a d9.
_SHORT_DIFFICULTY = re.compile(r"\s*([0-9]+)(?:\s+d\s*([2-9])|d\s*([579]))\s*", re.IGNORECASE)


def recognise(attempt: Attempt) -> Attempt:
    is_test = TEST.key in attempt.options
    if not is_test and labels.is_about(attempt.label, _PURPOSES) == "initiative":
        return _initiative(attempt)
    attempt = _as_pool(attempt)
    if "willpower" in attempt.pool.traits:
        _refuse_willpower_as_a_term(attempt)
    if is_test and attempt.options.keys() & _WOUND_ROLLS.keys():
        raise Refusal("attempt.not_here")
    return attempt if is_test or attempt.is_plain else _with_purpose(attempt)


def _initiative(attempt: Attempt) -> Attempt:
    if not (attempt.is_plain and "d" in attempt.what.lower()):
        test = TEST.after(attempt.what)
        raise Refusal("ww.roll.initiative", test=test).offering(attempt.what, test)
    return attempt


def _as_pool(attempt: Attempt) -> Attempt:
    if short := _SHORT_DIFFICULTY.fullmatch(attempt.pool.notation or ""):
        raise _pool_or_sum(attempt, f"{short[1]} dif {short[2] or short[3]}")
    d10s = as_d10s(attempt.pool)
    if d10s is None or _is_surely_a_sum(attempt, d10s):
        return attempt
    if not d10s.added:
        gained = sum(number for number in d10s.numbers if number > 0)
        return replace(attempt, pool=Pool(dice=gained, modifier=sum(d10s.numbers) - gained))
    if d10s.is_bare and not d10s.numbers and d10s.target is None:
        return replace(attempt, pool=Pool(dice=d10s.count))
    pool: Label = with_modifier(str(d10s.count), sum(d10s.numbers))
    if goal := d10s.target or next((each.success for each in d10s.added if each.success), None):
        pool = f"{pool} dif {goal.face}"
    if any(each.explode or each.reroll for each in d10s.added):
        raise _pool_or_sum(attempt, SPECIALTY.after(pool), pool)
    raise _pool_or_sum(attempt, pool)


def _is_surely_a_sum(attempt: Attempt, d10s: D10s) -> bool:
    """Such as `1d10+6`, `2d10kh1` and `5d10>=30`."""
    if not d10s.added:
        return bool(d10s.subtracted or d10s.target)
    goals = filter(None, (d10s.target, *(each.success for each in d10s.added)))
    if any(goal.comparison != ">=" or not 2 <= goal.face <= 10 for goal in goals):
        return True
    if d10s.count < 1 and d10s.subtracted:
        return True
    one_die = d10s.count == 1 and d10s.is_bare and d10s.numbers and attempt.difficulty is None
    return bool(one_die) or any(each.selections for each in d10s.added)


def _pool_or_sum(attempt: Attempt, *pools: Label) -> Refusal:
    summed = SUM.after(attempt.what)
    refusal = Refusal("ww.roll.pool_or_sum", text=attempt.what, pools=pools, sum=summed)
    return refusal.offering(attempt.what, *pools, summed)


def _refuse_willpower_as_a_term(attempt: Attempt) -> None:
    """`+ voluntad` is more often a point to spend than dice to add."""
    terms = [term.strip() for term in re.split(r"\+|(?=[-−–])", attempt.what) if term.strip()]
    bare = [term for term in terms if Words(term).take_all(WILLPOWER.names)]
    others = [term for term in terms if term not in bare]
    if bare and (len(attempt.pool.traits) > 1 or terms[0].isdigit()):
        rest = re.sub(r" \+ (?=[-−–])", " ", " + ".join(others))
        spent, added = WILLPOWER.after(rest), phrase("ww.roll.plus_willpower", pool=rest)
        refusal = Refusal("ww.roll.spend_or_add", spent=spent, added=added)
        raise refusal.offering(attempt.what, spent, added)


def _with_purpose(attempt: Attempt) -> Attempt:
    """Soak and damage take no wound penalty and no action, and never botch."""
    options = dict(attempt.options)
    typed = next((key for key in _WOUND_ROLLS if options.pop(key, None)), None)
    stated = typed or labels.is_about(attempt.label, _PURPOSES)
    purpose = stated or labels.mentions(attempt.label, _PURPOSES)
    if purpose not in _WOUND_ROLLS:
        return attempt
    option, trait = _WOUND_ROLLS[purpose]
    alone = not (attempt.rival or attempt.task or options.keys() - {"reflexive"})
    fits = alone and (not attempt.pool.traits or trait in attempt.pool.traits)
    if alone and (typed or (stated and fits)):
        return replace(attempt, purpose=(purpose,), options={"reflexive": 1})
    if typed:
        raise Refusal("ww.roll.takes_no_options", purpose=option.word)
    if not (stated or fits):
        return attempt
    readings = [option.after(attempt.what)] if alone else []
    readings.append(TEST.after(attempt.what))
    refusal = Refusal("ww.roll.is_it_for", purpose=option.word, readings=tuple(readings))
    raise refusal.offering(attempt.what, *readings)
