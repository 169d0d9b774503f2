"""A Storyteller pool: how many dice it holds, and how this table reads them."""

from collections import defaultdict
from collections.abc import Container
from fractions import Fraction

import msgspec
from msgspec.structs import replace

from tirada.dice.result import Kind, Outcome, Part, Roll
from tirada.games.werewolf.rules import distribution, successes
from tirada.games.werewolf.rules.sheet import Sheet
from tirada.games.werewolf.rules.stance import stance_of
from tirada.games.werewolf.rules.successes import Botch, Reckoning, Specialty, Willpower
from tirada.games.werewolf.rules.traits import ATTRIBUTE_GROUPS, NAMES, POOLS
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    UNNAMED,
    WOUNDS,
    Aspect,
    Modifier,
    Occasion,
    RollKind,
    weapon_subject,
)
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions, modifiers
from tirada.table.model.posts import GM_ONLY
from tirada.table.model.records import Character
from tirada.table.system.rolls import Chances, Result

Parts = tuple[Part, ...]
OUTCOMES = Outcome.SUCCESS, Outcome.FAILURE, Outcome.BOTCH
_MOST_RIVAL_DICE = 200
_INNER = frozenset(POOLS)


def size(parts: Parts) -> int:
    return sum([part.value for part in parts])


def is_inner(pool: Pool) -> bool:
    """A roll of Rage, Gnosis or Willpower alone, which takes no action and ignores wounds."""
    return bool(pool.traits) and _INNER.issuperset(pool.traits)


class Setup(msgspec.Struct, frozen=True):
    """All of a roll but its dice."""

    parts: Parts
    how: Reckoning
    tags: tuple[Phrase, ...]
    roller: str | None
    occasion: Occasion


def set_up(
    view: View,
    character: Character | None,
    attempt: Attempt,
    kind: RollKind = RollKind.ACTION,
    *,
    weapon: Label = "",
    split: int = 0,
    extra: Parts = (),
    chosen: tuple[Modifier, ...] = (),
) -> Setup:
    """A pool typed as a number is taken to include wounds already, unless it asks for them."""
    pool, id = attempt.pool, character.id if character else None
    if pool.traits and character is None:
        raise Refusal("attempt.needs_sheet")
    kind = RollKind(*wound_roll(attempt)) if wound_roll(attempt) else kind
    hurts = not is_inner(pool) and attempt.purpose != ("regenerate",)
    groups = (name for name, keys in ATTRIBUTE_GROUPS.items() if set(keys) & set(pool.traits))
    occasion = Occasion(
        kind,
        pool.traits,
        (*groups, *attempt.purpose[:1]),
        weapon_subject(weapon),
        hurts and (bool(pool.traits) or "wounds" in attempt.options),
        split,
        chosen,
    )
    found = modifiers.modifiers_for(view, id, occasion)
    parts = [] if pool.dice is None else [Part(phrase("roll.dice"), pool.dice)]
    for key in pool.traits if character else ():
        base = Part(NAMES.label(view, key), view.need(Sheet, id or "").base(key))
        parts += modifiers.trait_parts(found, key, base)
    parts += (
        each for each in (*extra, Part(phrase("attempt.modifier"), pool.modifier)) if each.value
    )
    parts += modifiers.parts(found, Aspect.DICE)
    how = _reckoning(view, attempt, kind)
    difficulty = max(2, min(how.difficulty + modifiers.total(found, Aspect.DIFFICULTY), 10))
    how = replace(how, difficulty=difficulty, bonus=modifiers.total(found, Aspect.TOTAL))
    marks = modifiers.tags(found, Aspect.DIFFICULTY, Aspect.TOTAL)
    if hurts and not occasion.wounds and (spared := wounds_not_taken(view, id, occasion)):
        marks += (phrase("ww.tag.no_wounds", penalty=spared),)
    return Setup(tuple(parts), how, marks, id, occasion)


def wounds_not_taken(view: View, id: str | None, occasion: Occasion) -> int:
    found = modifiers.modifiers_for(view, id, occasion._replace(wounds=True))
    return sum(each.amount for each in found if each.source == WOUNDS)


def for_next_action(
    view: View,
    character: Character,
    attempt: Attempt,
    kind: RollKind = RollKind.ACTION,
    weapon: Label = "",
    chosen: tuple[Modifier, ...] = (),
) -> tuple[Setup, int]:
    """Less the dice that splitting actions takes from it; and the size of the whole pool."""
    whole = size(set_up(view, character, attempt, kind, weapon=weapon, chosen=chosen).parts)
    split = stance_of(view, character).ready_for(whole).penalty
    return set_up(view, character, attempt, kind, weapon=weapon, split=split, chosen=chosen), whole


def capped(parts: Parts) -> Parts:
    """For traits that may be hidden: a refusal for too many dice would tell their sum."""
    excess = size(parts) - _MOST_RIVAL_DICE
    return (*parts, Part(phrase("ww.roll.capped"), -excess)) if excess > 0 else parts


def require_dice(parts: Parts) -> Parts:
    """What a hidden condition leaves with no dice simply fails."""
    known = tuple(part for part in parts if part.label != UNNAMED)
    if size(known) <= 0:
        terms = tuple(phrase("sheet.value", name=part.label, value=part.value) for part in known)
        raise Refusal("ww.roll.no_dice", terms=terms)
    return parts


def wound_roll(attempt: Attempt) -> tuple[str, ...]:
    """Its purpose, if that is damage or soak."""
    return attempt.purpose if attempt.purpose in (("damage",), ("soak",)) else ()


def _reckoning(view: View, attempt: Attempt, kind: RollKind) -> Reckoning:
    if kind in (RollKind.DAMAGE, RollKind.SOAK):  # these never botch
        cancel = view.rule("damage_ones") == "cancel"
        difficulty = attempt.difficulty or view.number("rolls", kind)
        return Reckoning(difficulty, botch=Botch.NEVER, ones_cancel=cancel)
    options = attempt.options
    return Reckoning(
        attempt.difficulty or view.number("rolls", "usual"),
        Willpower(view.rule("willpower")) if "willpower" in options else Willpower.NONE,
        Specialty(view.rule("specialty")) if "specialty" in options else Specialty.NONE,
        Botch(view.rule("botch")),
    )


def throw(draft: Draft, setup: Setup, label: str | None = None) -> Roll:
    how = setup.how
    roll = successes.throw(max(0, size(setup.parts)), how, draft.dice, label)
    total, outcome = _with_bonus((roll.total, roll.outcome), how.bonus if roll.hand else 0)
    graded = None if how.botch is Botch.NEVER else degree(draft, total)
    if setup.roller:
        conditions.count_roll(draft, setup.roller, setup.occasion)
    return replace(roll, total=total, outcome=outcome, pool=setup.parts, degree=graded)


def _with_bonus(result: Result, bonus: int) -> Result:
    """Successes that are added cure a botch, and those taken off never cause one."""
    total = max(0, result[0] + bonus)
    if total:
        return total, Outcome.SUCCESS
    return 0, Outcome.FAILURE if result[1] is Outcome.SUCCESS else result[1]


def post(draft: Draft, character: Character, side: Side) -> None:
    """A roll that the rules made unasked, which is nobody's last roll."""
    draft.post(RollCard(side), character, GM_ONLY if draft.is_hidden(character) else None)


def degree(view: View, count: int) -> Phrase | None:
    reached = [row for row, needed in view.numbers("degree").items() if count >= needed]
    return Phrase(f"ww.degree.{reached[-1]}") if reached else None


def tags(options: Container[str]) -> tuple[Phrase, ...]:
    shown = ("willpower", "specialty", "auto", "reflexive", "soak", "damage")
    return tuple([Phrase(f"ww.tag.{key}") for key in shown if key in options])


def chances(dice: int, how: Reckoning) -> Chances:
    if dice <= 0:
        return Chances(
            Kind.STORYTELLER, {(0, Outcome.FAILURE): Fraction(1)}, OUTCOMES, how.difficulty
        )
    odds = distribution.odds(dice, how)
    results: dict[Result, Fraction] = {
        (0, outcome): chance
        for outcome, chance in odds.outcomes.items()
        if chance and outcome is not Outcome.SUCCESS
    }
    results |= {(total, Outcome.SUCCESS): chance for total, chance in odds.totals.items() if total}
    shifted: dict[Result, Fraction] = defaultdict(Fraction)
    for result, chance in results.items():
        shifted[_with_bonus(result, how.bonus)] += chance
    return Chances(Kind.STORYTELLER, dict(shifted), OUTCOMES, how.difficulty, odds.omitted)
