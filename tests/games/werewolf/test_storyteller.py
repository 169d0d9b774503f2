from itertools import product

import pytest

from tests.support.enumeration import chances, every_roll
from tirada.dice.odds import NEGLIGIBLE
from tirada.dice.result import Mark, Outcome
from tirada.dice.source import GivenDice, RandomDice
from tirada.games.werewolf.rules.distribution import odds
from tirada.games.werewolf.rules.successes import Botch, Reckoning, Specialty, Willpower, throw
from tirada.language import Refusal

MARKS = {"+": Mark.COUNTED, ".": Mark.IDLE, "x": Mark.DROPPED, "!": Mark.AGAINST}


@pytest.mark.parametrize(
    ("faces", "rules", "total", "outcome", "marks"),
    [
        ([6, 5, 10], {}, 2, "success", "+.+"),
        ([9, 1, 6], {}, 1, "success", "+!x"),
        ([1, 1, 6], {}, 0, "failure", "!!x"),
        ([1, 2, 5], {}, 0, "botch", "!.."),
        ([2, 2, 5], {}, 0, "failure", "..."),
        ([1, 1, 6], {"botch": Botch.MORE_ONES}, 0, "botch", "!!x"),
        ([1, 2, 6], {"botch": Botch.MORE_ONES}, 0, "failure", "!.x"),
        ([1, 2, 5], {"botch": Botch.NEVER}, 0, "failure", "!.."),
        ([1, 1, 6], {"ones_cancel": False}, 1, "success", "..+"),
        ([1, 1, 6], {"willpower": Willpower.SURE}, 1, "success", "!!x"),
        ([1, 2, 3], {"willpower": Willpower.DIE}, 0, "failure", "!.."),
        ([1, 2, 7], {"willpower": Willpower.DIE}, 1, "success", "!.x"),
        ([10, 1, 3], {"specialty": Specialty.DOUBLE}, 1, "success", "+!."),
        ([10, 1, 1], {"specialty": Specialty.DOUBLE}, 0, "failure", "x!!"),
        ([10, 3, 3, 10, 1], {"specialty": Specialty.REROLL}, 2, "success", "+..+."),
    ],
)
def test_three_dice_at_difficulty_six(faces, rules, total, outcome, marks):
    roll = throw(3, Reckoning(6, **rules), GivenDice(faces))
    assert (roll.total, roll.outcome, list(roll.faces)) == (total, outcome, faces)
    assert [die.mark for die in roll.hand] == [MARKS[mark] for mark in marks]
    assert [die.extra for die in roll.hand] == [index >= 3 for index in range(len(faces))]


@pytest.mark.parametrize("pool", [1, 1001, 10**30])
def test_a_throw_stops_at_a_thousand_dice(pool):
    always_tens = RandomDice(lambda limit: limit - 1)
    with pytest.raises(Refusal, match="1,000 dice"):
        throw(pool, Reckoning(6, specialty=Specialty.REROLL), always_tens)


def every_reckoning(specialties):
    rules = product(Willpower, specialties, Botch, [True, False])
    return [pytest.param(rule, id="-".join(map(str, rule))) for rule in rules]


@pytest.mark.parametrize("rules", every_reckoning([Specialty.NONE, Specialty.DOUBLE]))
def test_odds_equal_brute_force(rules):
    for pool, difficulty in [(0, 6), (1, 6), (2, 2), (2, 10), (3, 7)]:
        reckoning = Reckoning(difficulty, *rules)
        rolls = list(every_roll(lambda dice: throw(pool, reckoning, dice)))  # noqa: B023
        found = odds(pool, reckoning)
        assert found.totals == chances(rolls, lambda roll: roll.total)
        assert {o: p for o, p in found.outcomes.items() if p} == chances(rolls, lambda r: r.outcome)
        assert found.omitted == 0


@pytest.mark.parametrize("rules", every_reckoning([Specialty.REROLL]))
def test_odds_with_rerolled_tens_equal_brute_force(rules):
    for difficulty in (2, 7, 10):
        reckoning = Reckoning(difficulty, *rules)
        rolls = list(every_roll(lambda dice: throw(2, reckoning, dice), 6))  # noqa: B023
        found = odds(2, reckoning)
        # A seventh die takes five tens, which leave at least four successes.
        totals = chances(rolls, lambda roll: roll.total)
        assert [found.totals.get(n) for n in range(4)] == [totals.get(n) for n in range(4)]
        outcomes = chances(rolls, lambda roll: roll.outcome)
        for outcome in (Outcome.FAILURE, Outcome.BOTCH):
            assert found.outcomes[outcome] == outcomes.get(outcome, 0)
        assert sum(found.outcomes.values()) == 1


@pytest.mark.parametrize("difficulty", [2, 6, 10])
def test_the_largest_pool_states_what_its_cut_leaves_out(difficulty):
    found = odds(100, Reckoning(difficulty, specialty=Specialty.REROLL))
    assert 0 < found.omitted <= NEGLIGIBLE
    assert sum(found.totals.values()) + found.omitted == 1


def test_odds_stop_at_a_hundred_dice():
    with pytest.raises(Refusal, match="100 dice"):
        odds(101, Reckoning(6))
