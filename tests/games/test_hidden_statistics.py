"""What a player is told of odds is the same whatever the GM's character has on its sheet."""

import pytest

from tests.games.brute_force import table_with
from tests.support.tabletop import shown

START = {
    "cthulhutech": (
        "/ficha Ana: Puntería 2, Pelea 2, Sigilo 2, Acciones 2",
        "/arma Ana: Rifle, Puntería, daño 2",
        "/arma Ana: Cañón, Puntería, daño 2, integridad",
        "/pnj Rival: Esquivar 1",
        "/mecha Muro: Integridad 10",
    ),
    "werewolf": (
        "/ficha Ana: Destreza 3, Pelea 3, Sigilo 2",
        "/arma Ana: Daga, Pelea, daño 3, letal, plata",
        "/pnj Rival: Esquivar 1",
    ),
}
QUESTIONS = {
    "cthulhutech": (
        "atacar Rival con Rifle",
        "atacar Rival con Cañón",
        "atacar Rival con puñetazo sorpresa",
        "atacar Muro con Rifle",
        "Sigilo contra Rival: Observación",
        "Sigilo contra Rival: 2d10+5",
        "Sigilo dif Percepción de Rival",
    ),
    "werewolf": (
        "atacar Rival con puñetazo",
        "atacar Rival con Daga",
        "atacar Rival con Daga dif Destreza + Esquivar de Rival",
        "Sigilo contra Rival: Percepción + Alerta",
        "Sigilo contra Rival: 3",
        "Sigilo contra Rival: 3 dif Percepción de Rival",
        "Sigilo dif Percepción + Alerta de Rival",
        "4 auto dif Percepción + Alerta de Rival",
    ),
}
CHANGES = [
    ("cthulhutech", "/ficha Rival: Esquivar 5, Agilidad 9, Percepción 9, Observación 4"),
    ("cthulhutech", "/ficha Rival: Armadura proyectil 3, Armadura trauma 2"),
    ("cthulhutech", "/ficha Rival: Vitalidad 60"),
    ("cthulhutech", "/ficha Rival: Gigante sí, Tamaño grande"),
    ("cthulhutech", "/siempre Rival: no defenderse"),
    ("cthulhutech", "/como Rival: /acciones 2"),
    ("cthulhutech", "/mecha Muro: Escala 2, Tamaño colosal"),
    ("werewolf", "/ficha Rival: Resistencia 5"),
    ("werewolf", "/ficha Rival: Percepción 4, Alerta 4"),
    ("werewolf", "/ficha Rival: Raza lupus"),
    ("werewolf", "/ficha Rival: Absorbe todo"),
    ("werewolf", "/siempre Rival: esquivar"),
]


def answers(game, asker, *lines):
    fight = "/ficha Rival: Acciones 2" if game == "cthulhutech" else "/ficha Rival: Destreza 2"
    table = table_with(game, *START[game], fight, "/combate Ana contra Rival", *lines)
    prefix = "" if asker == "Ana" else "/como Ana: "
    return [
        shown(table.attempt(asker, f"{prefix}/prob {question}"), table.member(asker))
        for question in QUESTIONS[game]
    ]


@pytest.mark.parametrize(("game", "change"), CHANGES)
def test_a_hidden_change_moves_only_the_odds_of_the_gm(game, change):
    assert answers(game, "Ana", change) == answers(game, "Ana")
    assert answers(game, "Marta", change) != answers(game, "Marta")


@pytest.mark.parametrize(("game", "change"), CHANGES)
def test_open_characters_count_in_a_players_odds(game, change):
    opened = "/regla gm_characters open"
    assert answers(game, "Ana", opened, change) != answers(game, "Ana", opened)
