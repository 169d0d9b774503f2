"""Rolling and odds without a table. What `tirada` exports from here is public."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from os import urandom

from tirada.dice.limits import check_dice
from tirada.dice.result import Kind, Outcome, Roll
from tirada.dice.source import Dice, GivenDice, RandomDice
from tirada.games import game_named
from tirada.language import Refusal
from tirada.table.cards.attempt import Attempt
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.model.records import Scene
from tirada.table.model.state import State
from tirada.table.rolls.odds import Prospect, prospect
from tirada.table.rolls.roll_text import distinct, read_rolls
from tirada.table.rolls.rolling import roll_plain
from tirada.table.system.game import roll_rules_of
from tirada.table.turns.waiting import TIMEKEEPER


def _fair_below(limit: int) -> int:
    """As `secrets.randbelow`, with spare bits so that a second system call is seldom needed."""
    size = limit.bit_length() // 8 + 2
    fair = 256**size // limit * limit
    while (number := int.from_bytes(urandom(size))) >= fair:
        pass
    return number % limit


FAIR_DICE = RandomDice(_fair_below)


@dataclass(frozen=True, slots=True, kw_only=True)
class RollResult:
    """One roll. What does not apply to it is None."""

    kind: Kind
    dice: tuple[int, ...]  # the faces, in the order rolled
    total: int
    difficulty: int | None
    outcome: Outcome | None
    label: str | None
    reading: int | None  # of a Framewerk hand


@dataclass(frozen=True, slots=True, kw_only=True)
class OddsResult:
    """Exact odds. `outcomes` are disjoint, and `totals` includes fumbles and botches."""

    kind: Kind
    difficulty: int | None
    outcomes: dict[Outcome, Fraction]
    totals: dict[int, Fraction]
    omitted: Fraction  # what `totals` leaves out, where dice can explode without end
    contest: dict[str, Fraction] | None  # `win`, `tie` and `lose`
    done_within: tuple[Fraction, ...] | None  # that a task is done after 1, 2... rolls


def roll(text: str, game: str = "generic", dice: Iterable[int] | None = None) -> RollResult:
    """Roll by the rules of `cthulhutech`, `werewolf` or `generic`. `dice` supplies the faces."""
    first, *more = throw(text, game, dice)
    if more:
        raise Refusal("attempt.only_one")
    return result_of(first)


def rolls(text: str, game: str = "generic", dice: Iterable[int] | None = None) -> list[RollResult]:
    """As `roll`, for a text that may hold several: `3#1d20`."""
    return [result_of(each) for each in throw(text, game, dice)]


def odds(text: str, game: str = "generic") -> OddsResult:
    """The exact odds of what `roll` would roll."""
    first, *more = foresee(text, game)
    if more:
        raise Refusal("attempt.only_one")
    return odds_of(first)


def throw(text: str, game: str, faces: Iterable[int] | None) -> list[Roll]:
    dice: Dice = FAIR_DICE if faces is None else GivenDice(faces)
    draft = _no_table(game, dice)
    made = [_throw(draft, attempt) for attempt in read_rolls(draft, text)]
    check_dice(sum(len(each.hand) for each in made))
    if isinstance(dice, GivenDice) and dice.left:
        raise Refusal("given.too_many", left=len(dice.left))
    return made


def _throw(draft: Draft, attempt: Attempt) -> Roll:
    if attempt.is_plain:
        return roll_plain(attempt, draft.dice)
    if attempt.rival:
        raise Refusal("attempt.contest_needs_table")
    return roll_rules_of(draft).throw(draft, None, attempt).roll


def foresee(text: str, game: str) -> list[Prospect]:
    view = _no_table(game, FAIR_DICE)
    return [prospect(view, None, each) for each in distinct(read_rolls(view, text))]


def result_of(rolled: Roll) -> RollResult:
    return RollResult(
        kind=rolled.kind,
        dice=rolled.faces,
        total=rolled.total,
        difficulty=rolled.difficulty,
        outcome=rolled.outcome,
        label=rolled.label,
        reading=rolled.reading,
    )


def odds_of(found: Prospect) -> OddsResult:
    exact, contest = found.odds, found.contest
    return OddsResult(
        kind=exact.kind,
        difficulty=exact.difficulty,
        outcomes=dict(exact.outcomes),
        totals=dict(exact.totals),
        omitted=exact.omitted,
        contest={"win": contest.win, "tie": contest.tie, "lose": contest.lose} if contest else None,
        done_within=found.done_within or None,
    )


@cache
def _empty(game: str) -> tuple[State, Scene]:
    return State(game_named(game)), Scene("", "")


def _no_table(game: str, dice: Dice) -> Draft:
    """An empty table with the rule book's defaults, so that one set of rules serves both uses."""
    state, scene = _empty(game)
    return Draft(state, TIMEKEEPER, scene, Sources(dice, str, 0))
