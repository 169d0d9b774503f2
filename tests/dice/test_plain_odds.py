from fractions import Fraction
from math import comb

import pytest

from tests.support.enumeration import chances, every_roll
from tirada.dice.exact import distribution
from tirada.dice.exact.weighted_die import WeightedDie
from tirada.dice.notation import parse
from tirada.dice.odds import NEGLIGIBLE
from tirada.dice.result import Kind, Outcome
from tirada.dice.rolling import roll
from tirada.language import Refusal


def odds(text, difficulty=None):
    return distribution.odds(parse(text), difficulty=difficulty)


def brute_force(text, most_dice=1000, difficulty=None):
    expression = parse(text)
    return list(every_roll(lambda dice: roll(expression, dice, difficulty=difficulty), most_dice))


@pytest.mark.parametrize(
    "text",
    """
    7 0d6 d1 3d1kh2 d% 3d6 4dF -2d4 2d6-1d4+3 2d4*1d3 (1d6-4)/2 7/1d3 1d8/(1d2*2-3) 1d6*1000+1d6
    d20+d20+d4 4d6kh3 4d6kl3 4d4dh1 4d4dl2 5d4dh1dl1 5d3kh4kl2 5d3dl1dh3 3d4kh0 3d4dl3 3d4kh3
    4dFkh2 4dFkl1 3d4ro1 2d6ro<=2 2d5ro3 2d4ro>=1 3d4ro4kh2 3d3ro2dh1 4d6>=5
    4d6>=5f1 4d5<=2f>=4 3d6=3 3d6<=3f<=1 4d5kh3>=4f1 4d5kl2=3f5 4dF=-1 3d4ro1>=3f2+1
    2d6min3 2d6max5 3d6mi2ma4kh2 3d4min3>=3 2d4min6 2d4ro4min2 1d6x10 (2+1)d4 1d(2*3) (1d3)d4
    (1d3-1)d4kh1 (1d2)d4>=3 {1d4,1d6}kh1 {1d4,2d3,3}dl1 {1d4,1d4,1d6,2}dh1dl1 {1d6,2d3}>=4
    {1d4,1d3} (1d4,1d6)kl1 {1d4,1d6,1d3}kh2>=3 max(1d4-2,1) min(1d6,1d4,3) abs(1d6-1d4)
    ceil(1d6/2) floor(1d6/2*3) ceil(1d6/2+1d4/3) round(-1d6/4) ceil(max(1d6/4,1d3/2))
    ceil(5/(1d3/2)) ceil(1d6/2)+1d6/2 2d4[fuego]-1d3[frío]
    """.split(),  # noqa: SIM905
)
def test_odds_equal_brute_force(text):
    rolls = brute_force(text, difficulty=3)
    found = odds(text, 3)
    assert found.totals == chances(rolls, lambda roll: roll.total)
    assert list(found.totals) == sorted(found.totals)
    assert {o: p for o, p in found.outcomes.items() if p} == chances(rolls, lambda r: r.outcome)
    assert (found.omitted, found.kind) == (0, rolls[0][0].kind)


@pytest.mark.parametrize("text", ["3d6>=7", "3d6<=11", "2d4=5", "5+d20>=15", "2d20kh1<=5"])
def test_odds_of_a_comparison_with_the_total_equal_brute_force(text):
    rolls, found = brute_force(text, difficulty=None), odds(text, None)
    assert found.outcomes == chances(rolls, lambda roll: roll.outcome)


@pytest.mark.parametrize(("text", "success"), [("(1d6!)<=5", "5/6"), ("(1d6!)>=6", "1/6")])
def test_the_hands_that_a_cut_leaves_out_meet_or_miss_a_comparison(text, success):
    assert [str(each) for each in odds(text, None).outcomes.values()] == [
        success,
        str(1 - Fraction(success)),
    ]


@pytest.mark.parametrize(
    "text",
    """
    1d6! 2d4! 2d4!>=3 2d4!1 2d5!3 2dF! 2dF!=-1 3d3!kh2 3d3!kl2 2d4!>=3dl1 2d4!2dh1 2d3!kh3
    3d3!dh1dl1 2d4!4>=3f1 2d4!1>=3f1 3d3!kh2>=2 2d3ro1! 2d3ro3! 2d3ro1!kh2
    """.split(),  # noqa: SIM905
)
def test_exploding_odds_equal_brute_force_up_to_the_cut(text, monkeypatch):
    monkeypatch.setattr(WeightedDie, "explosions_to_follow", lambda self, count: 2)
    pool = parse(text).root
    most_dice = (pool.count + 2) * (2 if pool.reroll else 1)
    rolls = [each for each in brute_force(text, most_dice) if explosions(pool, each[0].faces) <= 2]
    found = odds(text)
    assert found.totals == chances(rolls, lambda roll: roll.total)
    assert found.omitted == 1 - sum(chance for _, chance in rolls)


def explosions(pool, faces):
    """Each die past the pool's own is a reroll or an explosion; this counts the second kind."""
    second_try = [False] * pool.count
    for index, face in enumerate(faces):
        if face in pool.matching(pool.reroll) and not second_try[index]:
            second_try.append(True)
        elif face in pool.matching(pool.explode):
            second_try.append(False)
    return second_try.count(False) - pool.count


@pytest.mark.parametrize("text", ["2d4rr1", "2d4rr2kh1", "2d4rr>=4>=2f1", "2dFrr0"])
def test_rerolling_until_it_stops_is_the_same_however_many_tries_it_took(text):
    rolls = brute_force(text, most_dice=5)
    reached = sum(chance for _, chance in rolls)
    expected = {total: p / reached for total, p in chances(rolls, lambda r: r.total).items()}
    assert odds(text).totals == expected


def test_a_rerolled_face_can_leave_a_die_that_explodes_more_often():
    assert odds("1d6rr<=2!").totals[6 + 3] == Fraction(1, 16)


@pytest.mark.parametrize("text", ["1d6!", "100d10!", "10d10!kh5", "5d10!>=8", "8d10!10>=8f1"])
def test_a_cut_leaves_out_a_negligible_mass_and_states_it(text):
    found = odds(text)
    assert 0 < found.omitted <= NEGLIGIBLE
    assert sum(found.totals.values()) + found.omitted == 1


def test_outcomes_are_exact_when_all_that_is_left_out_succeeds():
    assert odds("1d6! + 1", 9).outcomes == {
        Outcome.SUCCESS: Fraction(5, 36),
        Outcome.FAILURE: Fraction(31, 36),
    }


@pytest.mark.parametrize(
    ("text", "difficulty"), [("1d6!", 500), ("10 - 1d6!", 3), ("1d6! - 1d6!", 0), ("2d6!kl1", 3)]
)
def test_outcomes_claim_nothing_of_hands_that_might_fail(text, difficulty):
    found = odds(text, difficulty)
    assert sum(found.outcomes.values()) == 1 - found.omitted < 1


def test_packed_addition_equals_one_bigger_pool():
    assert odds("30d20 + 20d20").totals == odds("50d20").totals


def test_the_budget_admits_the_ten_best_of_a_hundred():
    found = odds("100d100kh10")
    fewer_than_ten = sum(comb(100, k) * 99 ** (100 - k) for k in range(10))
    assert found.totals[1000] == 1 - Fraction(fewer_than_ten, 100**100)
    assert found.totals[10] == Fraction(1, 100**100)
    assert sum(found.totals.values()) == 1


def test_counting_huge_dice_costs_no_more_than_small_ones():
    found = odds("10d1000000>=500001")
    assert (found.kind, found.totals) == (Kind.COUNT, odds("10d2=2").totals)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("1000d1000000", "dice.odds.too_much_work"),
        ("1000d1000kh500", "dice.odds.too_much_work"),
        ("d10000*d10000", "dice.odds.too_much_work"),
        ("1000d1000000>=2", "dice.odds.too_much_work"),
        ("1d1000!>=2", "dice.odds.too_explosive"),
        ("6/(1d3-2)", "dice.division_by_zero"),
        ("d6*999999999999999", "dice.too_large"),
    ],
)
def test_refused_odds(text, key):
    with pytest.raises(Refusal) as refusal:
        odds(text)
    assert refusal.value.phrase.key == key


@pytest.mark.parametrize(
    "text",
    """
    2d4!! 2d4!p 2d4!!p 2d4!p>=3 2d4!!kh1 2d4!!pkl1 2d4!!4>=6 2d4!!>=3kh1 2d4ro1!!kh1 2d4!!4>=5f1
    {1d4!,1d3!}kh1 (1d2)d3! 2d4!min2
    """.split(),  # noqa: SIM905
)
def test_endless_dice_fall_within_what_brute_force_leaves_open(text):
    """The likely totals take few dice, so for those the two bounds nearly meet."""
    rolls, found = brute_force(text, most_dice=7), odds(text)
    seen = chances(rolls, lambda roll: roll.total)
    unseen = 1 - sum(seen.values())
    assert unseen < Fraction(1, 10) and 0 < found.omitted <= 3 * NEGLIGIBLE
    assert sum(found.totals.values()) + found.omitted == 1
    assert all(chance <= found.totals[total] + found.omitted for total, chance in seen.items())


@pytest.mark.parametrize("text", ["1d6!!", "2d6!p", "2d6!!kh1", "2d6!!pkh1"])
def test_totals_that_few_dice_settle_are_exact(text):
    seen, found = chances(brute_force(text, most_dice=5), lambda roll: roll.total), odds(text)
    low = range(2, 10)
    assert [found.totals.get(total) for total in low] == [seen.get(total) for total in low]
