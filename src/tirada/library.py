"""Rolling and odds without a table. What `tirada` exports from here is public."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from os import urandom

from tirada.dice.limits import MAX_LENGTH
from tirada.dice.result import Kind, Outcome, Roll
from tirada.dice.source import Dice, GivenDice, RandomDice
from tirada.games import game_named
from tirada.language import Refusal
from tirada.table.attempt import Attempt, Pool, read_attempt
from tirada.table.draft import Draft, Sources
from tirada.table.odds import Prospect, prospect
from tirada.table.records import Scene
from tirada.table.rolling import roll_plain, tests_of
from tirada.table.state import State
from tirada.table.waiting import TIMEKEEPER


def _fair_below(limit: int) -> int:
    """As `secrets.randbelow`, with spare bits so that a second system call is seldom needed."""
    size = limit.bit_length() // 8 + 2
    fair = 256**size // limit * limit
    while (number := int.from_bytes(urandom(size))) >= fair:
        pass
    return number % limit


FAIR_DICE = RandomDice(_fair_below)

# `4d10+5 (label)`. A bracket that starts like `dif` may hold options instead.
_USUAL_ROLL = re.compile(r'([0-9]+d[0-9]+(?: ?[+-] ?[0-9]+)*)(?: ?\((?!\s*(?i:dif))([^()#"]*)\))?')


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
    return result_of(throw(text, game, dice))


def odds(text: str, game: str = "generic") -> OddsResult:
    """The exact odds of what `roll` would roll."""
    return odds_of(foresee(text, game))


def throw(text: str, game: str, faces: Iterable[int] | None) -> Roll:
    dice: Dice = FAIR_DICE if faces is None else GivenDice(faces)
    attempt = _read(text, game)
    if attempt.is_plain:
        rolled = roll_plain(attempt, dice)
    elif attempt.rival:
        raise Refusal("attempt.contest_needs_table")
    else:
        draft = _fair_table(game) if faces is None else _no_table(game, dice)
        rolled = tests_of(draft).throw(draft, None, attempt).roll
    if isinstance(dice, GivenDice) and dice.left:
        raise Refusal("given.too_many", left=len(dice.left))
    return rolled


def foresee(text: str, game: str) -> Prospect:
    view = _no_table(game, FAIR_DICE)
    return prospect(view, None, read_attempt(view, text))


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


def _read(text: str, game: str) -> Attempt:
    """As `read_attempt`, which would take most of the time of a usual roll to find its words."""
    usual = _USUAL_ROLL.fullmatch(text) if len(text) <= MAX_LENGTH else None
    if usual is None:
        return read_attempt(_fair_table(game), text)
    what, label = usual.groups("")
    pool = Pool(notation=what)
    if tests := game_named(game).tests:
        pool = tests.recognise(pool, has_difficulty=False)
    return Attempt(pool, what, label=label.strip() or None)


@cache
def _empty(game: str) -> tuple[State, Scene]:
    return State(game_named(game)), Scene("", "")


@cache
def _fair_table(game: str) -> Draft:
    """A roll by no character writes nothing to its draft, so one serves them all."""
    return _no_table(game, FAIR_DICE)


def _no_table(game: str, dice: Dice) -> Draft:
    """An empty table with the rule book's defaults, so that one set of rules serves both uses."""
    state, scene = _empty(game)
    return Draft(state, TIMEKEEPER, scene, Sources(dice, str, 0))
