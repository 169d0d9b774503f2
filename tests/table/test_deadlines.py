"""Deadlines, reminders, and who is told what."""

import pytest

from tests.tabletop import Table, labels
from tirada.table import deadlines, waiting
from tirada.table.alerts import alerts
from tirada.table.records import Floor, Member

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
