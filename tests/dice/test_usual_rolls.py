"""The library reads the usual roll by a short cut, which must agree with the full reader."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tirada
from tirada import library
from tirada.games import GAMES

DICE = st.from_regex(r"[0-3]d(6|10|0)( ?[+-] ?[0-9]{1,5}){0,2}", fullmatch=True)
LABELS = st.text(max_size=6) | st.sampled_from(["dif 8", " DIFICULTAD 6", "difícil", " a  b "])


def answer(text, game):
    try:
        return tirada.roll(text, game, dice=[5, 1, 5][: int(text[0])])
    except tirada.Refusal as refusal:
        return refusal.phrase.key


@pytest.mark.parametrize("game", GAMES)
@settings(derandomize=True, deadline=None, max_examples=200)
@given(DICE, st.just("") | LABELS.map(" ({})".format))
def test_a_trailing_space_never_changes_a_roll(game, dice, label):
    assert answer(dice + label, game) == answer(f"{dice}{label} ", game)


def test_fair_dice_favour_no_face(monkeypatch):
    every_two_bytes = (number.to_bytes(2) for number in reversed(range(256**2)))
    monkeypatch.setattr(library, "urandom", lambda size: next(every_two_bytes))
    each = 256**2 // 6
    faces = Counter(library.FAIR_DICE.draw(1, 6)[0] for _ in range(6 * each))
    assert faces == dict.fromkeys(range(1, 7), each)
