"""The odds of any formula, which are worked out by columns, against rolling every hand."""

from random import Random

import pytest

from tests.support.enumeration import chances, every_roll
from tirada.games.defined import DefinedGame, hands
from tirada.language import Refusal

GAME = """
es = "Prueba"
en = "Trial"

[rolls.check]
es = "Chequeo"
en = "Check"
number = "bonus"
dice.red = {{ die = "{red}", count = 2 }}
dice.blue = {{ die = "{blue}" }}
values.half = "{half}"
total = "{total}"
bands.high = {{ es = "Alto", en = "High", outcome = "success", when = "{high}" }}
bands.even = {{ es = "Justo", en = "Even", outcome = "success", when = "{even}" }}
bands.low = {{ es = "Bajo", en = "Low", outcome = "failure" }}
"""
READINGS = (
    *("sum(red)", "sum(all >= 2)", "count(all = 3)", "count(blue <= number)", "pairs(all)"),
    *("highest(all)", "highest(red <= 2)", "highest(all, 2)", "lowest(red)", "lowest(all, 2)"),
    *("lowest(all >= 3)", "highest(red, 0)", "alike(all)", "run(all)"),
)
SHAPES = (
    *("({} + {})", "({} - {})", "{} * {}", "({} / {})", "-{}", "({} >= {})", "({} = {})"),
    *("({} and {})", "({} or {})", "if({}, {}, {})", "max({}, {})", "min({}, {}, {})"),
    *("abs({})", "ceil({} / 2 + {})"),
)


def formula(random, names, depth=2):
    if not depth:
        return random.choice(random.choice((READINGS, READINGS, ("0", "1", "2", *names))))
    return random.choice(SHAPES).format(*(formula(random, names, depth - 1) for _ in range(3)))


def check(red="d4", blue="d3", half="1", total="1", high="1", even="1"):
    """Whether it has odds, which it must when every hand can be rolled."""
    text = GAME.format(red=red, blue=blue, half=half, total=total, high=high, even=even)
    rule, given = DefinedGame.of(text).definition.rolls["check"], {"number": 2, "extra_dice": 0}
    try:
        rolls = list(
            every_roll(lambda it: hands.scored(rule, given, *hands.throw(rule, given, it))[0], 6)
        )
    except Refusal:
        with pytest.raises(Refusal, match="zero"):
            hands.counted_chances(rule, given)
        return False
    found, unrolled = hands.counted_chances(rule, given), 1 - sum(it for _, it in rolls)
    for ours, key in (
        (found.results, lambda it: (it.total, it.outcome)),
        ({band.key: chance for band, chance in found.bands}, lambda it: it.band.key),
    ):
        counted = chances(rolls, key)
        for each in {*ours, *counted}:
            assert 0 <= ours[each] - counted.get(each, 0) <= unrolled, text
    return True


def test_random_formulas():
    random, answered = Random(1), 0
    for _ in range(120):
        answered += check(
            blue=random.choice(("d3", "dF", "d4ro1", "d4min2")),
            half=formula(random, ["number"], 1),
            total=formula(random, ["number", "half"]),
            high=formula(random, ["total", "half"]),
            even=formula(random, ["total", "number"], 1),
        )
    assert 60 < answered < 120


@pytest.mark.parametrize("blue", ["d4!", "d4!!", "d4!p", "d4!!p"])
def test_dice_that_explode(blue):
    assert check("d2", blue, total="highest(all, 2) - lowest(blue)", high="count(all >= 4)")


@pytest.mark.parametrize(
    "total",
    [
        "if(count(red = 4), 12 / count(red = 4), 0)",
        "if(sum(red) > 8, 1 / 0, sum(blue))",
        "count(red = 4) and sum(all) / count(red = 4)",
    ],
)
def test_a_division_by_zero_that_no_hand_comes_to(total):
    assert check(total=total)
