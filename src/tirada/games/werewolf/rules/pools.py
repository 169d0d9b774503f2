"""A Storyteller pool: how many dice it holds, and how this table reads them."""

from collections.abc import Container
from fractions import Fraction

from msgspec.structs import replace

from tirada.dice.result import Kind, Outcome, Part, Roll
from tirada.games.werewolf.rules import distribution, successes
from tirada.games.werewolf.rules.sheet import rating, sheet_of, wound_penalty
from tirada.games.werewolf.rules.stance import stance_of
from tirada.games.werewolf.rules.successes import Botch, Reckoning, Specialty, Willpower
from tirada.games.werewolf.rules.traits import NAMES, POOLS
from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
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


def parts_of(
    view: View, character: Character | None, pool: Pool, split: int = 0, wounds: bool = True
) -> Parts:
    """A pool typed as a number is taken to include wounds already."""
    if not pool.traits:
        parts = [Part(phrase("roll.dice"), pool.dice or 0)]
    elif character is None:
        raise Refusal("attempt.needs_sheet")
    else:
        sheet = sheet_of(view, character)
        parts = [Part(NAMES.label(view, key), rating(view, sheet, key)) for key in pool.traits]
        if wounds and not is_inner(pool) and (penalty := wound_penalty(view, sheet)):
            parts.append(Part(phrase("roll.wounds"), penalty))
    if pool.modifier:
        parts.append(Part(phrase("attempt.modifier"), pool.modifier))
    if split:
        parts.append(Part(phrase("ww.roll.split"), -split))
    return tuple(parts)


def whole_size(view: View, character: Character, pool: Pool) -> int:
    return size(parts_of(view, character, pool))


def for_next_action(view: View, character: Character, pool: Pool) -> Parts:
    """Less the dice that splitting actions takes from it."""
    held = stance_of(view, character).ready_for(whole_size(view, character, pool))
    return parts_of(view, character, pool, held.penalty)


def capped(parts: Parts) -> Parts:
    """For traits that may be hidden: a refusal for too many dice would tell their sum."""
    excess = size(parts) - _MOST_RIVAL_DICE
    return (*parts, Part(phrase("ww.roll.capped"), -excess)) if excess > 0 else parts


def require_dice(parts: Parts) -> Parts:
    if size(parts) <= 0:
        terms = tuple(phrase("sheet.value", name=part.label, value=part.value) for part in parts)
        raise Refusal("ww.roll.no_dice", terms=terms)
    return parts


def wound_roll(attempt: Attempt) -> tuple[str, ...]:
    """Its purpose, if that is damage or soak."""
    return attempt.purpose if attempt.purpose in (("damage",), ("soak",)) else ()


def reckoning(view: View, attempt: Attempt) -> Reckoning:
    if purpose := wound_roll(attempt):
        how = wound_reckoning(view, *purpose)
        return replace(how, difficulty=attempt.difficulty or how.difficulty)
    options = attempt.options
    return Reckoning(
        attempt.difficulty or view.number("rolls", "usual"),
        Willpower(view.rule("willpower")) if "willpower" in options else Willpower.NONE,
        Specialty(view.rule("specialty")) if "specialty" in options else Specialty.NONE,
        Botch(view.rule("botch")),
    )


def wound_reckoning(view: View, row: str) -> Reckoning:
    """Damage and soak never botch."""
    cancel = view.rule("damage_ones") == "cancel"
    return Reckoning(view.number("rolls", row), botch=Botch.NEVER, ones_cancel=cancel)


def throw(draft: Draft, parts: Parts, how: Reckoning, label: str | None = None) -> Roll:
    roll = successes.throw(max(0, size(parts)), how, draft.dice, label)
    graded = None if how.botch is Botch.NEVER else degree(draft, roll.total)
    return replace(roll, pool=parts, degree=graded)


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
    return Chances(Kind.STORYTELLER, results, OUTCOMES, how.difficulty, odds.omitted)
