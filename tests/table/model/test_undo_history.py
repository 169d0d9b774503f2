"""Undo reaches exactly the last steps, however they are packed."""

import pytest

from tests.support.tabletop import Table
from tirada.table.model import codec
from tirada.table.model.undo_history import UNDO_DEPTH


def table_after(strengths):
    table = Table("werewolf", "Ana")
    for strength in strengths:
        table.say("Marta", f"/ficha Ana: Fuerza {strength}")
    return table


def strength_after_undoing(table):
    table.say("Marta", "/deshacer")
    return table.sheet("Ana")["traits"]["strength"]


@pytest.mark.parametrize("beyond", [1, 7, 10, 25])
def test_undo_goes_back_as_far_as_it_says_and_no_further(beyond):
    strengths = [1 + step % 5 for step in range(1, UNDO_DEPTH + beyond + 1)]
    table = table_after(strengths)
    table.state = codec.decode_state(table.state.game, codec.encode_state(table.state))
    undone = [strength_after_undoing(table) for _ in range(UNDO_DEPTH)]
    assert undone == strengths[beyond - 1 : -1][::-1]
    assert table.attempt("Marta", "/deshacer").refusal.phrase.key == "undo.nothing"


def test_a_forgotten_step_stays_forgotten_when_later_ones_are_undone():
    table = table_after(1 + step % 5 for step in range(1, UNDO_DEPTH + 6))
    for _ in range(UNDO_DEPTH - 1):
        table.say("Marta", "/deshacer")
    for _ in range(12):
        table.say("Ana", "/tiro Fuerza")
    for _ in range(13):
        table.say("Marta", "/deshacer")
    assert table.attempt("Marta", "/deshacer").refusal.phrase.key == "undo.nothing"
