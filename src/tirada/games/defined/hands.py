"""A roll of a game's file: its dice, how a hand is judged, and the odds of each judgement.

Rolling and the odds both end in `judge`, so they cannot disagree.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf
from operator import add
from typing import Any, NamedTuple

from msgspec.structs import replace

from tirada.dice.columns import combined, each_of
from tirada.dice.exact import hands
from tirada.dice.exact.hands import Budget, Hands
from tirada.dice.formulas import first_that_holds
from tirada.dice.limits import check_dice
from tirada.dice.readings import Reading
from tirada.dice.result import Die, Kind, Mark, Outcome, Roll
from tirada.dice.rolling import throw_pool
from tirada.dice.source import Dice
from tirada.dice.tree import Pool
from tirada.games.defined.file.definition import BandRule, Definition, Number, RollRule
from tirada.language import Refusal
from tirada.table.system.rolls import Chances, Result

SUCCESSES = "@successes"
"""Kept with a roll, for a power's effects."""
ADDED = "@added"
"""What conditions add to a total that is no sum."""
STEPS, STEPS_AT_A_GLANCE = 2_000_000, 20_000
_RANKS = {Outcome.CRITICAL: 2, Outcome.SUCCESS: 1, Outcome.FUMBLE: -inf, Outcome.BOTCH: -inf}


class Thrown(NamedTuple):
    """One die, which may have several faces if it exploded or was rerolled."""

    pool: str
    value: int
    places: list[int]  # in the hand


class _Values(dict[str, Any]):
    """What a roll was given. Its own values, and what is read off its dice, follow on demand."""

    def __init__(
        self,
        rule: RollRule,
        given: Mapping[str, int],
        read: Callable[[Reading], Any] = lambda _: [],
    ) -> None:
        super().__init__(given)
        self._rule, self._read = rule, read
        self.readings: dict[str, Reading] = {}  # that were asked for

    def __missing__(self, key: str) -> Any:
        if key in self._rule.reads:
            self.readings[key] = reading = self._rule.reads[key].settled(self)
            value = self._read(reading)
        else:
            value = self._rule.values[key].evaluate(self)
        self[key] = value = combined(add, value, self.get(ADDED, 0)) if key == "total" else value
        return value


def pools_of(rule: RollRule, given: Mapping[str, int]) -> dict[str, Pool]:
    values = _Values(rule, given)
    pools = {key: replace(it.die, count=max(0, it.count(values))) for key, it in rule.dice.items()}
    check_dice(sum(each.count for each in pools.values()))
    return pools


def _bands(rule: RollRule, given: Mapping[str, int]) -> Sequence[BandRule]:
    """With no difficulty, only those that do not depend on one."""
    if "difficulty" in given or not any(each.needs_difficulty for each in rule.bands):
        return rule.bands
    return [each for each in rule.bands if each.when and not each.needs_difficulty]


def judge(bands: Sequence[BandRule], values: _Values) -> tuple[Any, Any]:
    """The total and the place of its band: numbers for one hand, and columns for many."""
    return values["total"], first_that_holds([it.when for it in bands if it.when], values)


def throw(rule: RollRule, given: Mapping[str, int], dice: Dice) -> tuple[list[Die], list[Thrown]]:
    hand, thrown = list[Die](), list[Thrown]()
    for key, pool in pools_of(rule, given).items():
        faces, standing = throw_pool(pool, dice)
        thrown += [Thrown(key, value, [len(hand) + at for at in own]) for value, own in standing]
        colour = rule.dice[key].colour
        hand += [
            Die(face, pool.sides, Mark.DROPPED, at >= pool.count, key, colour)
            for at, face in enumerate(faces)
        ]
        check_dice(len(hand))
    return hand, thrown


def scored(
    rule: RollRule, given: Mapping[str, int], hand: Sequence[Die], thrown: Sequence[Thrown]
) -> tuple[Roll, dict[str, int]]:
    """The roll, and the values that its card shows."""
    dice, bands = [(each.pool, each.value) for each in thrown], _bands(rule, given)
    values = _Values(rule, given, lambda reading: reading.of_hand(dice))
    total = values["total"]
    used = (it for key, it in values.readings.items() if not rule.reads[key].is_a_question)
    counted, marks = {at for each in used for at in each.picks(dice)}, dict[int, Mark]()
    for at, each in enumerate(thrown):
        mark = Mark.COUNTED if at in counted else Mark.IDLE
        is_bad = each.value in rule.dice[each.pool].bad
        marks |= dict.fromkeys(each.places, Mark.AGAINST if is_bad else mark)
    found = (*bands, None)[judge(bands, values)[1]]
    known = [
        key for key in rule.values if "difficulty" in given or key not in rule.after_difficulty
    ]
    successes = total if _kind(rule) is Kind.COUNT else 1
    successes = int(values["successes"]) if "successes" in known else successes
    roll = Roll(
        _kind(rule),
        tuple(replace(die, mark=marks.get(at, Mark.DROPPED)) for at, die in enumerate(hand)),
        total,
        _goal(rule, given),
        found.outcome if found else None,
        comparison=_comparison(rule),
        band=found.band if found else None,
        given={**given, SUCCESSES: successes},
    )
    return roll, {key: int(values[key]) for key in rule.shown if key in known}


def chances(rule: RollRule, given: Mapping[str, int], steps: int = STEPS) -> Chances:
    return _chances(rule, tuple(given.items()), steps)


@lru_cache(maxsize=256)  # buttons ask again each time that they are drawn
def _chances(rule: RollRule, told: tuple[tuple[str, int], ...], steps: int) -> Chances:
    return counted_chances(rule, dict(told), steps)


def counted_chances(rule: RollRule, given: Mapping[str, int], steps: int = STEPS) -> Chances:
    budget, bands = Budget(steps), _bands(rule, given)
    joint = hands.joint(pools_of(rule, given), _needed(rule, given, bands), budget)
    budget.spend(len(joint.weights) * (rule.size // 4 + len(given) // 20))
    outcomes = [*(each.outcome for each in bands), None]
    results, by_band = defaultdict[Result, int](int), [0] * len(outcomes)
    judged = _judge_each(rule, given, bands, joint)
    for weight, (total, place) in zip(joint.weights, judged, strict=False):
        results[total, outcomes[place]] += weight
        by_band[place] += weight
    return Chances(
        _kind(rule),
        {result: Fraction(weight, joint.hands) for result, weight in results.items()},
        tuple(each.outcome for each in bands),
        _goal(rule, given),
        Fraction(joint.hands - sum(by_band), joint.hands),
        tuple((each.band, Fraction(by_band[at], joint.hands)) for at, each in enumerate(bands)),
        _comparison(rule),
    )


def _needed(rule: RollRule, given: Mapping[str, int], bands: Sequence[BandRule]) -> list[Reading]:
    """Those that judging no hands at all asks for, which leaves out options that were not taken."""
    values = _Values(rule, given)
    try:
        judge(bands, values)
    except Refusal:
        return list({each.settled(values): None for each in rule.reads.values()})
    return list(dict.fromkeys(values.readings.values()))


def _judge_each(
    rule: RollRule, given: Mapping[str, int], bands: Sequence[BandRule], joint: Hands
) -> Iterable[tuple[Any, Any]]:
    try:
        totals, places = judge(bands, _Values(rule, given, joint.columns.__getitem__))
    except Refusal:  # columns go down both branches of an `if`, even one that divides by zero
        rows = zip(*joint.columns.values(), strict=True) if joint.columns else [()]
        reads = (dict(zip(joint.columns, row, strict=True)) for row in rows)
        return [judge(bands, _Values(rule, given, each.__getitem__)) for each in reads]
    return zip(each_of(totals), each_of(places), strict=False)


def standing(game: Definition, result: Result) -> float:
    """The higher total wins. Where one rolls under a target, the better outcome does first."""
    total, outcome = result
    rank = _RANKS.get(outcome, 0) if outcome else 0
    if next(iter(game.rolls.values())).number is Number.TARGET:
        return rank - total / 1e6
    return total + (outcome is Outcome.CRITICAL) / 2 if rank > -inf else rank


def _kind(rule: RollRule) -> Kind:
    """A count, unless its total is something else, such as its highest die."""
    counts = any(each.function == "count" for each in rule.values["total"].reads)
    return Kind.COUNT if counts and rule.number is Number.DICE else Kind.SUM


def _goal(rule: RollRule, given: Mapping[str, int]) -> int | None:
    return given["number"] if rule.number is Number.TARGET else given.get("difficulty")


def _comparison(rule: RollRule) -> str:
    return "<=" if rule.number is Number.TARGET else ">="
