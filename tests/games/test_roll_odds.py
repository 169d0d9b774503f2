"""The odds of rolls, contests and tasks equal what the table then does."""

from collections import Counter

import pytest

from tests.games.brute_force import (
    AT_DIFFICULTY_SIX,
    EVERY_FACE,
    card_of,
    chances,
    margins,
    odds_of,
    table_with,
)
from tirada.table.cards.tasks import Task, TaskState, progress

FACES = {"cthulhutech": EVERY_FACE, "werewolf": AT_DIFFICULTY_SIX}
SHEETS = {
    "cthulhutech": (
        "/ficha Ana: Intelecto 6, Informática 2, Sigilo 1, Especialidad Sigilo 1",
        "/pnj Rival: abierto, Observación 1, Percepción 7",
    ),
    "werewolf": (
        "/ficha Ana: Destreza 2, Sigilo 2, Voluntad 5, Raza homínido, Rabia 2",
        "/pnj Rival: abierto, Percepción 2",
    ),
}
FIGHT = ("/combate Ana contra Rival", "/turnos ahora Ana")
MECHA = ("/mecha Muro: Control 2, Daño 25", "/pilotar Ana: Muro")
HINDERED = ("/ficha Rival: Drama 1", "/como Rival: /drama contra Ana")


def table_for(game, lines):
    return table_with(game, *SHEETS[game], *lines)


def result_of(table, text):
    roll = card_of(table, f"/tiro {text}").side.roll
    return roll.total, roll.outcome


def assert_odds_are_met(table, text, faces):
    odds = odds_of(table, text).odds
    found = chances(table, lambda trial: result_of(trial, text), faces)
    outcomes = margins(found, 1)
    del outcomes[None]
    assert Counter(odds.totals) == margins(found, 0)
    assert Counter(odds.outcomes) == outcomes


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("3d10+5 dif 16", ()),
        ("4d10-1", ()),
        ("Informática +1 dif media", ()),
        ("Intelecto dif complicada", ()),
        ("Medicina dif 9", ()),
        ("Medicina dif 12 drama 2", ()),
        ("Informática dif 13 auto", ()),
        ("Informática dif 14 auto", ()),
        ("Informática dif dura tiempo x2", ()),
        ("Informática dif 16 tiempo x4", ()),
        ("Sigilo dif 12 limite", ()),
        ("Sigilo dif 16 especialidad drama 1", ()),
        ("Informática dif 12", ("/daño Ana: 25", "/regla tests critical 3")),
        ("Informática dif 12", HINDERED),
        ("Sigilo dif 12", HINDERED),
        ("Sigilo dif 12", MECHA),
        ("Informática dif 12 acción", ("/ficha Ana: Acciones 3", *FIGHT, "/como Ana: /acciones 3")),
    ],
)
def test_framewerk(text, lines):
    assert_odds_are_met(table_for("cthulhutech", lines), text, EVERY_FACE)


@pytest.mark.parametrize("botch", ["no_success", "more_ones"])
@pytest.mark.parametrize("willpower", [None, "sure", "die"])
@pytest.mark.parametrize("specialty", ["", "especialidad"])
def test_werewolf_under_each_house_rule(botch, willpower, specialty):
    rules = f"botch {botch}", f"willpower {willpower or 'sure'}", "specialty double"
    table = table_for("werewolf", [f"/regla {rule}" for rule in rules])
    text = f"Destreza + Sigilo {specialty} {'voluntad' if willpower else ''}"
    assert_odds_are_met(table, text, AT_DIFFICULTY_SIX)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("3 dif 2", ()),
        ("3 dif 10 voluntad", ()),
        ("2 dif Percepción + Alerta + 6 de Rival", ()),
        ("6 auto", ()),
        ("Destreza + Sigilo dif 8", ("/daño Ana: 4", "/ficha Ana: Forma crinos")),
        ("Destreza + Sigilo", (*FIGHT, "/como Ana: /acciones 2")),
        ("Rabia", ("/daño Ana: 6",)),
        ("Percepción", ("/ficha Ana: Percepción 2, Forma lupus",)),
        ("Carisma", ("/ficha Ana: Carisma 4, Rabia 5, Voluntad 3",)),
        ("Destreza + Sigilo", ("/armadura Ana: Peto, absorción 2, estorbo 1",)),
        ("Fuerza", ("/manada Eco: miembros Ana, efecto +1 Fuerza, efecto -1 dif",)),
    ],
)
def test_werewolf_pools(text, lines):
    assert_odds_are_met(table_for("werewolf", lines), text, EVERY_FACE)


@pytest.mark.parametrize("botch", ["no_success", "more_ones"])
@pytest.mark.parametrize("willpower", ["", "voluntad"])
def test_a_specialty_that_rolls_on(botch, willpower):
    """Five draws settle every failure and every total below three, so those are exact."""
    table = table_for("werewolf", [f"/regla botch {botch}"])
    text = f"2 especialidad {willpower}"
    odds = odds_of(table, text).odds
    found = chances(table, lambda trial: result_of(trial, text), AT_DIFFICULTY_SIX, most_draws=5)
    for total in range(3):
        assert odds.totals.get(total, 0) == margins(found, 0)[total]
    for outcome in ("failure", "botch"):
        assert odds.outcomes[outcome] == margins(found, 1)[outcome]
    assert sum(odds.totals.values()) + odds.omitted == sum(odds.outcomes.values()) == 1


@pytest.mark.parametrize(
    ("game", "text", "lines"),
    [
        ("cthulhutech", "Informática contra Rival: Observación", ()),
        ("cthulhutech", "Medicina tiempo x2 contra Rival: 2d10+3", ()),
        ("cthulhutech", "Sigilo contra Rival: 2d10+5", ("/como Ana: /drama contra Rival",)),
        ("werewolf", "Destreza + Sigilo contra Rival: Percepción", ()),
        ("werewolf", "2 voluntad contra Rival: 3", ("/regla willpower die",)),
        ("werewolf", "2 contra Rival: Percepción", ("/daño Rival: 4",)),
        ("werewolf", "2 dif 10 contra Rival: Percepción dif 2", ()),
    ],
)
def test_contests(game, text, lines):
    table = table_for(game, lines)
    contest = odds_of(table, text).contest
    found = chances(table, lambda trial: card_of(trial, f"/tiro {text}").winner, FACES[game])
    assert (contest.win, contest.tie, contest.lose) == (found[1], found[0], found[-1])


def rolls_until_done(table, text, most):
    """None if the task is not won in that many."""
    for rolls in range(1, most + 1):
        table.say("Ana", f"/tiro {text}")
        (task,) = table.state.all(Task).values()
        so_far = progress(table.view_of("Marta"), task)
        if so_far.state is not TaskState.OPEN:
            return rolls if so_far.state is TaskState.DONE and so_far.value > 0 else None
    return None


TEAM = "/tarea T: dif 6 necesarios 3 equipo"
HEAD_START = "/como Rival: /tiro 6 auto tarea T"


@pytest.mark.parametrize(
    ("game", "text", "most", "lines"),
    [
        ("cthulhutech", "1d10+12 tarea T", 3, ("/tarea T: dif 16",)),
        ("cthulhutech", "1d10+14 tarea T", 2, ("/tarea T: dif 12", "/tiro 1d10+5 auto tarea T")),
        ("werewolf", "2 tarea T", 3, ("/tarea T: dif 6 necesarios 3",)),
        ("werewolf", "2 necesarios 3", 3, ("/regla extended_failure nothing",)),
        ("werewolf", "1 tarea T", 4, (TEAM, HEAD_START)),
        ("werewolf", "1 tarea T", 4, (TEAM, HEAD_START, "/regla team_botch share")),
        ("werewolf", "1 tarea T contra Rival: 1", 3, ("/tarea T: dif 6 ventaja 2",)),
    ],
)
def test_a_task_done_within_so_many_rolls(game, text, most, lines):
    table = table_for(game, lines)
    curve = odds_of(table, text).done_within[:most]
    found = chances(table, lambda trial: rolls_until_done(trial, text, most), FACES[game])
    assert 0 < curve[-1] < 1
    assert list(curve) == [sum(found[k] for k in range(1, n + 1)) for n in range(1, most + 1)]


@pytest.mark.parametrize(
    ("game", "text", "effects"),
    [
        ("cthulhutech", "Sigilo dif 12", "+1 Sigilo, -2 Agilidad, +1 dados a físicos, +3 dif"),
        ("cthulhutech", "Informática", "-5 dados, +2 dif, +1 total a mentales"),
        ("cthulhutech", "Intelecto dif 14", "+2 Intelecto, ignora heridas"),
        ("werewolf", "Destreza + Sigilo dif 8", "-2 dif, +1 dados a Sigilo, ignora heridas"),
        ("werewolf", "Destreza + Sigilo voluntad", "-2 total, +1 Destreza"),
        ("werewolf", "3 heridas", "+1 total, +1 dados"),
    ],
)
def test_with_modifiers(game, text, effects):
    wounds = "/daño Ana: 25" if game == "cthulhutech" else "/daño Ana: 2"
    condition = "/estado Ana: Raro, efecto " + effects.replace(", ", ", efecto ")
    plain, table = table_for(game, (wounds,)), table_for(game, (wounds, condition))
    assert odds_of(table, text) != odds_of(plain, text)
    assert_odds_are_met(table, text, FACES[game])
