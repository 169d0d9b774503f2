"""Deadlines, reminders, and who is told what."""

import pytest

from tests.support.tabletop import Table, labels
from tirada.table.model.records import Floor, Member
from tirada.table.panels.status import status
from tirada.table.turns import deadlines, waiting
from tirada.table.turns.alerts import alerts

HOUR = 3_600_000


@pytest.fixture
def table():
    return Table("cthulhutech", "Ana", "Bruno")


def told(table, act):
    before = table.state
    act()
    found = alerts(before, table.state, table.log[-1])
    return {table.state.get(Member, each.member).name: each.kind for each in found}


def wait_until(table, now):
    table.now = now
    entry = deadlines.tick(table.state, table.sources)
    changes = table.commit(entry) if entry else ()
    assert deadlines.tick(table.state, table.sources) is None
    return labels(*(each.post.card.layout()[0].text for each in changes))


def owed(table, name):
    return labels(*(text for _, text in waiting.owes(table.state, table.member(name))))


def test_a_reminder_comes_once_and_then_the_turn_is_skipped(table):
    table.say("Marta", "/plazo 1 d aviso 6 h")
    assert deadlines.due_at(table.state) is None
    table.say("Marta", "/turnos Ana, Bruno")
    assert wait_until(table, 18 * HOUR - 1) == []
    assert told(table, lambda: wait_until(table, 18 * HOUR)) == {"Ana": "reminder"}
    table.say("Bruno", "/ooc hablar no detiene el reloj")
    assert deadlines.due_at(table.state) == 24 * HOUR
    assert wait_until(table, 24 * HOUR) == [
        "Time is up for Ana: play goes on.",
        "It is Bruno's turn",
    ]
    assert deadlines.due_at(table.state) == 42 * HOUR
    assert (owed(table, "Ana"), owed(table, "Bruno")) == ([], ["It is Bruno's turn"])


def test_an_unanswered_attack_gets_the_usual_defence(table):
    for line in ("/pnj Matón: Pelea 1", "/plazo 4 h", "/siempre Ana: aceptar"):
        table.say("Marta", line)
    table.say("Marta", "/combate Matón contra Ana", dice=[9, 1])
    assert deadlines.due_at(table.state) is None, "the GM is never timed"
    assert told(table, lambda: table.say("Marta", "/como Matón: /atacar Ana")) == {"Ana": "turn"}
    table.give_dice([9, 2, 4, 3])
    wait_until(table, 3 * HOUR)
    wait_until(table, 4 * HOUR)
    assert table.sheet("Ana")["damage"] == 7
    assert owed(table, "Ana") == ["It is Ana's turn"]


def test_a_spotlight_and_an_asked_roll_lapse(table):
    table.say("Marta", "/plazo 4 h\n/pedir Bruno: 2d10\n--- (Ana)")
    wait_until(table, 3 * HOUR)
    wait_until(table, 4 * HOUR)
    assert table.view_of("Ana").here(Floor) is None
    assert waiting.pending(table.view_of("Marta")) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Hola, @bruno y @Marta.", {"Bruno": "mention", "Marta": "mention"}),
        ("correo@bruno.es, @Brunos", {}),
        ("/susurro Bruno: psst", {"Bruno": "whisper"}),
        ("/susurro máster: no se lo digas a @Bruno", {"Marta": "whisper"}),
    ],
)
def test_only_recipients_are_told(table, line, expected):
    assert told(table, lambda: table.say("Ana", line)) == expected


def test_a_scene_calls_those_who_join_its_cast(table):
    assert told(table, lambda: table.say("Marta", "/paralela Faro: oculta Ana")) == {"Ana": "cast"}
    assert told(table, lambda: table.say("Marta", "/reparto Ana, Bruno")) == {"Bruno": "cast"}


def test_a_turn_is_told_once(table):
    assert told(table, lambda: table.say("Marta", "/turnos Ana, Bruno")) == {"Ana": "turn"}
    assert told(table, lambda: table.say("Marta", "/tiro 2d10")) == {}
    assert told(table, lambda: table.say("Ana", "/siguiente")) == {"Bruno": "turn"}


def run_clock(table, until):
    """Everything that the deadlines post, each at its own time."""
    said = []
    while (due := deadlines.due_at(table.state)) is not None and due <= until:
        said += wait_until(table, due)
    table.now = until
    return said


def ends(table, name):
    return status(table.view_of(name)).ends


def test_whoever_has_answered_a_spotlight_is_not_timed(table):
    table.say("Marta", "/plazo 4 h\n--- (Ana)")
    assert told(table, lambda: table.say("Ana", "Abro la puerta.")) == {"Marta": "turn"}
    assert (status(table.view_of("Ana")).mine, ends(table, "Ana")) == (False, None)
    assert run_clock(table, 100 * HOUR) == []


def test_an_answer_leaves_the_others_deadline_where_it_was(table):
    table.say("Marta", "/plazo 4 h\n--- (Ana, Bruno)")
    run_clock(table, 2 * HOUR)
    table.say("Ana", "Abro la puerta.")
    assert run_clock(table, 4 * HOUR) == [
        "Time is running out for Bruno.",
        "Time is up for Bruno: play goes on.",
        "The floor is open.",
    ]


def test_each_asked_roll_has_its_own_time(table):
    table.say("Marta", "/plazo 4 h\n/pedir Ana: 2d10")
    run_clock(table, 2 * HOUR)
    table.say("Marta", "/pedir Bruno: 2d10")
    assert [ends(table, name) / HOUR for name in ("Ana", "Bruno", "Marta")] == [4, 6, 4]
    assert run_clock(table, 4 * HOUR)[-1] == "Time is up for Ana: play goes on."
    assert (owed(table, "Ana"), owed(table, "Bruno")) == ([], ["Bruno has a roll to make"])
    assert run_clock(table, 6 * HOUR)[-1] == "Time is up for Bruno: play goes on."


def test_a_spotlight_outlasts_one_players_time_while_another_still_has_some(table):
    table.say("Marta", "/plazo 4 h\n--- (Ana)")
    run_clock(table, 2 * HOUR)
    table.say("Marta", "--- (Ana, Bruno)")
    run_clock(table, 5 * HOUR)
    assert (owed(table, "Ana"), owed(table, "Bruno")) == ([], ["Bruno has the floor"])


@pytest.mark.parametrize("order", ["/turnos Ana, Bruno", "/combate Ana contra Bruno"])
def test_with_nobody_there_the_clock_stops_after_one_round(table, order):
    table.say("Marta", f"/plazo 4 h\n{order}")
    said = run_clock(table, 1000 * HOUR)
    assert sum("Time is up" in each for each in said) == 2
    assert "paused" in said[-1]

    table.say("Ana", "/susurro máster: ¿seguimos?")
    assert ends(table, "Bruno") is None
    table.say("Ana", "/ooc ya he vuelto")
    assert ends(table, "Bruno") == 1004 * HOUR


def test_one_absent_player_never_stops_the_clock(table):
    table.say("Marta", "/plazo 4 h\n/turnos Ana, Bruno")
    for round in range(1, 4):
        table.say("Ana", "/siguiente")
        assert run_clock(table, round * 4 * HOUR)[-1] == "It is Ana's turn"
