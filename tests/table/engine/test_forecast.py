"""The forecast plays the real rules, and leaves the table alone."""

from fractions import Fraction

import pytest

from tests.support.tabletop import Table, seeded_dice
from tests.table.turns.test_random_fights import fight
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.engine import forecast


def run(table, fights):
    view, reports = table.view_of("Marta"), []
    table.dice = seeded_dice(1)
    draft = Draft(table.state, view.member, view.scene, table.sources)
    draft.report_progress = lambda done, total: reports.append((done, total))
    result = forecast.run(draft, fights)
    assert reports == [(done, fights) for done in range(1, fights + 1)]
    assert draft.entry() is None
    return result


def test_it_agrees_with_a_duel_that_can_be_worked_out():
    """Any hit kills. The first to shoot hits with p, so wins with p / (1 - (1 - p)²)."""
    table = Table("cthulhutech")
    for name in "AB":
        table.say("Marta", f"/pnj {name}: Puntería 1, Percepción 8\n/siempre {name}: no defenderse")
        table.say("Marta", f"/arma {name}: Cañón, Puntería, daño 1, integridad")
    table.say("Marta", "/regla iniciativa una vez")
    table.say("Marta", "/combate A contra B", dice=[9, 1])
    hit = Fraction(3, 10)  # 8 or more on one die, plus 8, against 16
    result = run(table, 1_000)
    low, high = forecast.interval(result.wins[0], 1_000)
    assert low < hit / (1 - (1 - hit) ** 2) < high
    assert result.deaths["B"] == result.wins[0] == 1_000 - result.deaths["A"]
    mean, margin = result.length
    assert abs(mean - 1 / (1 - (1 - hit) ** 2)) < margin


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_a_crowded_fight_comes_to_an_end(game):
    result = run(fight(game, seed=2), 10)
    assert sum(result.wins.values()) == 10 and result.wins[None] < 10


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_bystanders_change_neither_the_result_nor_the_work(game, monkeypatch):
    table, looked_at, sees = fight(game, seed=2), [], View.sees
    monkeypatch.setattr(View, "sees", lambda *args: looked_at.append(args) or sees(*args))
    alone, work = run(table, 3), len(looked_at)
    table.say("Marta", "/pnj Curioso\n/copiar Curioso: 20")
    looked_at.clear()
    assert (run(table, 3), len(looked_at)) == (alone, work)


def test_long_fights_are_played_fewer_times_unless_a_number_is_given(monkeypatch):
    monkeypatch.setattr(forecast, "USUAL_WORK", 1)
    table = fight("werewolf", seed=2)
    view, table.dice = table.view_of("Marta"), seeded_dice(1)
    result = forecast.run(Draft(table.state, view.member, view.scene, table.sources), None)
    assert result.fights == sum(result.wins.values()) == 20
    assert run(table, 21).fights == 21


def test_the_interval_of_what_never_happened_is_not_empty():
    assert forecast.interval(0, 100) == (0, pytest.approx(0.037, abs=0.001))


def test_only_the_gm_may_ask():
    assert "Only the GM" in str(fight("werewolf", seed=2).attempt("Ana", "/pronóstico").refusal)
