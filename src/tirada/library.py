"""Rolling and odds without a table. What `tirada` exports from here is public."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from os import urandom
from pathlib import Path

from tirada.dice.limits import check_dice
from tirada.dice.result import Kind, Outcome, Roll
from tirada.dice.source import Dice, GivenDice, RandomDice
from tirada.games import GAMES
from tirada.games.defined import DefinedGame
from tirada.games.defined.file.source import LARGEST_FILE, text_of
from tirada.language import Refusal
from tirada.table.cards.attempt import Attempt
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.model.records import Scene
from tirada.table.model.state import State
from tirada.table.rolls.odds import Prospect, prospect
from tirada.table.rolls.plain_rolls import roll_plain
from tirada.table.rolls.reading.roll_text import distinct, read_rolls
from tirada.table.system.game import Game, roll_rules_of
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
    band: str | None  # the name that a game's file gives the result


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
    bands: dict[str, Fraction]


def roll(text: str, game: str = "generic", dice: Iterable[int] | None = None) -> RollResult:
    """Roll by the rules of a game, given by its key or its file. `dice` supplies the faces."""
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


def game_or_file(name: str) -> Game:
    """For the command line and the library. A server takes only the keys."""
    if game := GAMES.get(name.lower()):
        return game
    try:
        with Path(name).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError):
        raise Refusal("game.unknown", name=name, known=tuple(GAMES)) from None
    return DefinedGame.of(text_of(data))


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
        return roll_plain(draft, None, attempt)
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
        band=rolled.band.key if rolled.band else None,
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
        bands={band.key: chance for band, chance in exact.bands},
    )


def _no_table(game: str, dice: Dice) -> Draft:
    """An empty table with the rule book's defaults, so that one set of rules serves both uses."""
    return Draft(State(game_or_file(game)), TIMEKEEPER, Scene("", ""), Sources(dice, str, 0))
