"""A roll of a game's file: its dice, how a hand is judged, and the odds of each judgement.

Rolling and the odds both end in `judge`, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from tirada.dice.exact import hands
from tirada.dice.exact.hands import Budget
from tirada.dice.limits import check_dice
from tirada.dice.readings import Reading
from tirada.dice.result import Die, Kind, Mark, Outcome, Roll
from tirada.dice.rolling import throw_pool
from tirada.dice.source import Dice
from tirada.dice.tree import Pool
from tirada.games.defined.definition import BandRule, Definition, Number, RollRule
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


class _Values(dict[str, int]):
    """What a roll was given and what was read off its dice. Its own values follow on demand."""

    def __init__(self, rule: RollRule, *known: Mapping[str, int]) -> None:
        super().__init__()
        self._rule = rule
        for each in known:
            self.update(each)

    def __missing__(self, key: str) -> int:
        self[key] = value = self._rule.values[key](self) + (self.get(ADDED, 0) * (key == "total"))
        return value


class _Watched(_Values):
    """Notes the readings that are asked for."""

    def __init__(self, rule: RollRule, given: Mapping[str, int], read: Mapping[str, int]) -> None:
        super().__init__(rule, given)
        self._read = read

    def __missing__(self, key: str) -> int:
        return (
            self.setdefault(key, self._read[key]) if key in self._read else super().__missing__(key)
        )


def pools_of(rule: RollRule, given: Mapping[str, int]) -> dict[str, Pool]:
    values = _Values(rule, given)
    pools = {key: replace(it.die, count=max(0, it.count(values))) for key, it in rule.dice.items()}
    check_dice(sum(each.count for each in pools.values()))
    return pools


def _readings(rule: RollRule, given: Mapping[str, int]) -> dict[str, Reading]:
    values = _Values(rule, given)
    return {each.key: each.settled(values) for each in rule.reads}


def _bands(rule: RollRule, given: Mapping[str, int]) -> Sequence[BandRule]:
    """With no difficulty, only those that do not depend on one."""
    if "difficulty" in given or not any(each.needs_difficulty for each in rule.bands):
        return rule.bands
    return [each for each in rule.bands if each.when and not each.needs_difficulty]


def judge(bands: Iterable[BandRule], values: _Values) -> tuple[int, BandRule | None]:
    total = values["total"]
    return total, next((it for it in bands if it.when is None or it.when(values)), None)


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
    dice, readings = [(each.pool, each.value) for each in thrown], _readings(rule, given)
    values = _Watched(rule, given, {key: each.of_hand(dice) for key, each in readings.items()})
    total = values["total"]
    used = (readings[it.key] for it in rule.reads if it.key in values and not it.is_a_question)
    counted, marks = {at for each in used for at in each.picks(dice)}, dict[int, Mark]()
    for at, each in enumerate(thrown):
        mark = Mark.COUNTED if at in counted else Mark.IDLE
        is_bad = each.value in rule.dice[each.pool].bad
        marks |= dict.fromkeys(each.places, Mark.AGAINST if is_bad else mark)
    _, found = judge(_bands(rule, given), values)
    known = [
        key for key in rule.values if "difficulty" in given or key not in rule.after_difficulty
    ]
    successes = total if _kind(rule) is Kind.COUNT else 1
    successes = values["successes"] if "successes" in known else successes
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
    return roll, {key: values[key] for key in rule.shown if key in known}


def chances(rule: RollRule, given: Mapping[str, int], steps: int = STEPS) -> Chances:
    return _chances(rule, tuple(given.items()), steps)


@lru_cache(maxsize=256)  # buttons ask again each time that they are drawn
def _chances(rule: RollRule, told: tuple[tuple[str, int], ...], steps: int) -> Chances:
    return counted_chances(rule, dict(told), steps)


def counted_chances(rule: RollRule, given: Mapping[str, int], steps: int = STEPS) -> Chances:
    budget = Budget(steps)
    readings, bands = _readings(rule, given), _bands(rule, given)
    distinct = list(dict.fromkeys(readings.values()))
    places = [(key, distinct.index(each)) for key, each in readings.items()]
    joint = hands.joint(pools_of(rule, given), distinct, budget)
    budget.spend(len(joint.by_readings) * (rule.size // 4 + len(given) // 20))
    results, by_band = Counter[Result](), Counter[str]()
    for read, weight in joint.by_readings.items():
        total, found = judge(bands, _Values(rule, given, {key: read[at] for key, at in places}))
        results[total, found.outcome if found else None] += weight
        by_band[found.band.key if found else ""] += weight
    return Chances(
        _kind(rule),
        {result: Fraction(weight, joint.hands) for result, weight in results.items()},
        tuple(each.outcome for each in bands),
        _goal(rule, given),
        Fraction(joint.hands - results.total(), joint.hands),
        tuple((each.band, Fraction(by_band[each.band.key], joint.hands)) for each in bands),
        _comparison(rule),
    )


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
