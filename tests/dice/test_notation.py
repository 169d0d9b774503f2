import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.enumeration import chances, every_roll
from tirada.dice.exact import workload
from tirada.dice.exact.distribution import odds
from tirada.dice.notation import parse
from tirada.dice.result import FUDGE, Kind, Mark, Outcome
from tirada.dice.rolling import roll
from tirada.dice.source import GivenDice, RandomDice
from tirada.language import Refusal

MARKS = {"+": Mark.COUNTED, ".": Mark.IDLE, "x": Mark.DROPPED, "!": Mark.AGAINST}


def rolled(text, *faces, **options):
    dice = GivenDice(faces)
    result = roll(parse(text), dice, **options)
    assert not dice.left
    assert result.faces == faces
    return result


@pytest.mark.parametrize(
    ("text", "faces", "total", "working", "marks"),
    [
        ("2d6+3", [4, 2], 9, "4 + 2 + 3", "++"),
        ("d%", [100], 100, "100", "+"),
        ("1+3dF", [-1, 0, 1], 1, "1 − 1 + 0 + 1", "+++"),
        ("0d6+2", [], 2, "0 + 2", ""),
        ("2+3*4-1", [], 13, "2 + 3 × 4 − 1", ""),
        ("10-2-3", [], 5, "10 − 2 − 3", ""),
        ("-7/2", [], -4, "−7 / 2", ""),
        ("--3", [], 3, "3", ""),
        ("2D6\u00a0×\u202f2 − (1+1)", [1, 2], 4, "(1 + 2) × 2 − (1 + 1)", "++"),
        ("10-2d6", [1, 2], 7, "10 − (1 + 2)", "++"),
        ("4d6kh3", [3, 1, 6, 3], 12, "3 + 6 + 3", "+x++"),
        ("2d20kl", [15, 4], 4, "4", "x+"),
        ("4d6dh1dl1", [3, 1, 6, 4], 7, "3 + 4", "+xx+"),
        ("2d6ro1", [1, 4, 1], 5, "4 + 1", "x++"),
        ("2d6rr<=2", [1, 4, 2, 5], 9, "4 + 5", "x+x+"),
        ("2d6!", [6, 2, 6, 1], 15, "6 + 2 + 6 + 1", "++++"),
        ("2d10!>=9", [9, 2, 3], 14, "9 + 2 + 3", "+++"),
        ("1d6!ro1", [1, 6, 1, 1], 7, "6 + 1", "x+x+"),
        ("2d6kh2!", [6, 2, 5], 11, "6 + 5", "+x+"),
        ("4d10>=8f1", [8, 1, 10, 5], 1, "2 − 1", "+!+."),
        ("2d10>=8f1", [1, 1], -2, "0 − 2", "!!"),
        ("2d10>=8!", [10, 8, 2], 2, "2", "++."),
        ("3d6kh2=6", [6, 6, 6], 2, "2", "++x"),
        ("13d6", [2] * 13, 26, "26", "+" * 13),
    ],
)
def test_rolling(text, faces, total, working, marks):
    result = rolled(text, *faces)
    assert (result.total, result.working) == (total, working)
    assert [die.mark for die in result.hand] == [MARKS[mark] for mark in marks]


def test_a_count_is_a_roll_whose_pools_all_count():
    kinds = [parse(text).kind for text in ("2d6>=5+1", "2d6>=5+d4", "d4+(2d6>=5)", "3")]
    assert kinds == [Kind.COUNT, Kind.SUM, Kind.SUM, Kind.SUM]


def test_a_total_succeeds_when_it_reaches_the_difficulty():
    outcomes = [rolled("d6", 4, difficulty=d).outcome for d in (4, 5, 0, None)]
    assert outcomes == [Outcome.SUCCESS, Outcome.FAILURE, Outcome.SUCCESS, None]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("  ", "nothing to roll"),
        ("2d6 fuerza", "“fuerza” at position 5"),
        ("2d6 daño", "“daño” at position 5"),
        ("2d6 3", "“3” at position 5"),
        ("2d6)", "“)” at position 4"),
        ("2(3)", "“(3)” at position 2"),
        ("1.5", "“.5” at position 2"),
        ("Destreza", "position 1, but found “Destreza”"),
        ("٣d6", "position 1, but found “٣d6”"),
        ("d²", "sides are missing at position 2"),
        ("2d6+", "missing at position 5"),
        ("1+(2d6", "position 3 is never closed"),
        ("2d6ro", "must follow “ro”"),
        ("5d10>7", "Write >=7 if 7 counts, or >=8"),
        ("5d10!<3", "Write <=3 if 3 counts, or <=2"),
        ("4d6r1", "ro1 to reroll once, or rr1"),
        ("4d6r<=2", "ro<=2 to reroll once, or rr<=2"),
        ("4d6k3", "kh3 to keep the highest dice, or kl3"),
        ("4d6d1", "dl1 to drop the lowest dice, dh1"),
        ("4d6!6!", "“!” at position 6 is one too many"),
        ("4d6f1", "nothing is being counted"),
        ("2d6kh3", "cannot pick 3 dice out of 2"),
        ("1d1!", "never stop"),
        ("1d6rr>=1", "never stop"),
        ("1d6rr<=3!>=4", "never stop"),
        ("1d6/0", "divide by zero"),
        ("1/(d1-1)", "divide by zero"),
        ("d0", "from 1 to 1,000,000 sides"),
        ("d1000001", "from 1 to 1,000,000 sides"),
        ("500d6+501d6", "1,000 dice"),
        ("500d6ro>=1+d6", "1,000 dice"),
        ("d1000000!>=2", "1,000 dice"),
        ("9" * 400, "cannot go past"),
        ("999999999*999999999", "cannot go past"),
        ("(" * 21 + "1" + ")" * 21, "20 brackets"),
        ("1+" * 250 + "1", "500 characters"),
    ],
)
def test_refusals_name_the_cause(text, words):
    with pytest.raises(Refusal) as refusal:
        roll(parse(text), RandomDice(random.Random(1).randrange))
    assert words in refusal.value.message("en")
    assert refusal.value.message("es") != refusal.value.message("en")


@pytest.mark.parametrize(
    ("text", "total"),
    [("1000d1", 1000), ("(" * 20 + "1" + ")" * 20, 1), ("1+" * 249 + "10", 259)],
)
def test_the_limits_themselves_are_allowed(text, total):
    assert roll(parse(text), RandomDice(random.Random(1).randrange)).total == total


@pytest.mark.parametrize(("count", "sides", "hands"), [(3, 6, 216), (2, FUDGE, 9)])
def test_random_dice_give_every_hand_for_exactly_one_pick(count, sides, hands):
    picks = iter(range(hands))
    dice = RandomDice(lambda limit: next(picks) if limit == hands else None)
    drawn = {tuple(dice.draw(count, sides)) for _ in range(hands)}
    assert drawn == set(chances(every_roll(lambda dice: dice.draw(count, sides)), tuple))


def joined(*parts):
    return st.tuples(*parts).map(lambda lists: [token for each in lists for token in each])


def one_of(*words):
    return st.sampled_from([word.split() for word in words])


POOLS = joined(
    one_of("", "0", "2", "3", "7"),
    one_of("d 1", "d 4", "d 6", "d 10", "d f"),
    one_of("", "", "ro 1", "rr <= 2", "rr = - 1"),
    one_of("", "", "!", "! >= 5", "! 1"),
    one_of("", "", "kh", "kl 2", "dh 1 dl 1"),
    one_of("", "", ">= 4", "= 1", "<= 3 f 4", ">= 1 f <= 0"),
)
EXPRESSIONS = st.recursive(
    POOLS | one_of("0", "1", "12"),
    lambda inner: (
        joined(inner, one_of("+", "-", "*", "/", "* -"), inner)
        | joined(one_of("(", "- ("), inner, one_of(")"))
    ),
    max_leaves=4,
)
SCRAPS = st.lists(st.sampled_from([*"0126dDfF%khlro!<>=+-*/() ×−İ٣", "1000", "d6"])).map("".join)


def result_of(text):
    try:
        return roll(parse(text), RandomDice(random.Random(1).randrange))
    except Refusal as refusal:
        return refusal.phrase.key


@settings(derandomize=True, deadline=None, max_examples=300)
@given(EXPRESSIONS, st.sampled_from([" ", "  ", "\u00a0"]))
def test_spaces_case_and_normal_spelling_never_change_a_result(tokens, space):
    result = result_of("".join(tokens))
    assert result_of(space + space.join(tokens).upper() + space) == result
    if not isinstance(result, str):
        assert result_of(str(parse("".join(tokens)))).hand == result.hand
        assert result.target or result_of(result.formula) == result
        assert result_of(result.working).total == result.total


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.text() | SCRAPS | EXPRESSIONS.map("".join))
def test_any_text_gives_a_result_or_a_refusal(text):
    try:
        expression = parse(text)
        total = roll(expression, RandomDice(random.Random(1).randrange)).total
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(workload, "BUDGET", workload.BUDGET // 50)  # keeps the test quick
            found = odds(expression, difficulty=3)
    except Refusal as refusal:
        assert refusal.message("es") != refusal.message("en")
    else:
        assert total in found.totals
        assert sum(found.totals.values()) + found.omitted == 1


@pytest.mark.parametrize("text", ["2d6", "0d10+5", "004d10-007", "999d999999+999999999", "1d06"])
def test_the_usual_roll_parses_as_any_other(text):
    assert parse(text) == parse(f" {text}")
