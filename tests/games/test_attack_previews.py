"""A preview's chance to hit and mean damage equal what the attack then does."""

import pytest

from tests.games.brute_force import (
    AT_DIFFICULTY_SIX,
    EVERY_FACE,
    card_of,
    chances,
    margins,
    table_with,
)
from tirada.games.cthulhutech.play import preview as framewerk_preview
from tirada.games.werewolf.play import preview as storyteller_preview

FIGHT = ("/combate Ana contra Rival", "/turnos Ana, Rival", "/turnos ahora Ana")


@pytest.fixture
def preview(monkeypatch):
    """By number of actions, each attack's exact chance to hit and mean damage."""
    caught = {}
    for module in (framewerk_preview, storyteller_preview):
        monkeypatch.setattr(module, "attack_preview", lambda rows, *_: caught.update(rows) or ())

    def ask(table, attack):
        table.say("Ana", f"/prob atacar Rival {attack}")
        return caught

    return ask


def outcome_of(table, attack, target, faces):
    before = table.sheet(target)["damage"]

    def strike(trial):
        card = card_of(trial, f"/atacar Rival {attack}")
        hit = all(result.text.key != "fight.miss" for result in card.results)
        return hit, trial.sheet(target)["damage"] - before

    found = chances(table, strike, faces)
    mean = sum(damage * chance for damage, chance in margins(found, 1).items())
    return margins(found, 0)[True], mean


PEOPLE = (
    "/ficha Ana: Puntería 1, Pelea 1, Acciones 2",
    "/siempre Ana: aceptar",
    "/arma Ana: Rifle, Puntería, daño 0",
    "/pnj Rival: abierto, Esquivar 1, Vitalidad 40",
)
IN_A_MECHA = (
    "/mecha Lanza: Tamaño diminuto",
    "/arma Lanza: Rifle, Puntería",
    "/pilotar Ana: Lanza",
)
FACING_A_MECHA = ("/mecha Muro: Tamaño diminuto, Escala 4", "/pilotar Rival: Muro")
ONE_DAMAGE_DIE = ("/regla margin_dice capped", "/regla blows margin_cap 1")
UNDEFENDED = ("/siempre Rival: no defenderse",)


@pytest.mark.parametrize(
    ("attack", "actions", "target", "lines"),
    [
        ("con Rifle alcance largo", 1, "Rival", ()),
        ("con puñetazo", 2, "Rival", ("/ficha Ana: Fuerza 2",)),
        ("con Rifle drama 1 -8", 1, "Rival", ONE_DAMAGE_DIE),
        ("con Rifle", 1, "Rival", ("/ficha Rival: Esquivar 0", *ONE_DAMAGE_DIE)),
        (
            "con Rifle alcance corto",
            1,
            "Rival",
            (*UNDEFENDED, "/ficha Rival: Armadura proyectil 2"),
        ),
        ("con Rifle sorpresa -7", 1, "Rival", ()),
        (
            "con Rifle daño +1",
            1,
            "Rival",
            (
                *ONE_DAMAGE_DIE,
                "/estado Ana: Fina, efecto +2 total a Rifle, efecto -3 total a daño",
                "/estado Rival: Dura, efecto +1 Armadura proyectil, efecto +2 total a absorción",
                "/estado Rival: Lenta, efecto +2 dif a defensa",
            ),
        ),
        ("con Rifle", 2, "Rival", IN_A_MECHA),
        ("con Rifle", 1, "Rival", (*IN_A_MECHA, *ONE_DAMAGE_DIE, "/ficha Rival: Gigante sí")),
        ("con Rifle", 2, "Muro", (*FACING_A_MECHA, *ONE_DAMAGE_DIE)),
    ],
)
def test_cthulhutech(preview, attack, actions, target, lines):
    table = table_with("cthulhutech", *PEOPLE, *lines, *FIGHT)
    hit, mean = preview(table, attack)[actions][0]
    table.say("Ana", f"/acciones {actions}")
    assert 0 < hit < 1
    assert (hit, mean) == outcome_of(table, attack, target, EVERY_FACE)


GAROU = (
    "/ficha Ana: Destreza 2, Voluntad 3, Raza homínido",
    "/arma Ana: Daga, Pelea, daño 1, letal, plata",
    "/pnj Rival: abierto, Destreza 1",
)
DODGES = ("/siempre Rival: esquivar",)


@pytest.mark.parametrize(
    ("attack", "lines"),
    [
        ("con puñetazo", DODGES),
        ("con puñetazo voluntad", ("/regla damage_ones ignore",)),
        ("con mordisco dif 6 especialidad", ("/regla specialty double", *DODGES)),
        ("con Daga", ("/ficha Rival: Raza homínido",)),
        (
            "con puñetazo dif 8 daño +1",
            (
                *DODGES,
                "/estado Ana: Fina, efecto -2 dif a ataque, efecto +1 total a daño",
                "/estado Rival: Dura, efecto +1 dados a absorción, efecto -1 total a defensa",
            ),
        ),
        ("con Daga", ("/ficha Rival: Raza metis", "/regla dodge athletics", *DODGES)),
        ("con Daga", ("/armadura Rival: Peto, absorción 1", "/siempre Rival: parar")),
        ("con patada", ("/maniobra patada: dados -1, daño +1", "/siempre Rival: bloquear")),
        ("con Daga dif 4 ataque localizado", ("/armadura Ana: Peto, absorción 1, estorbo 1",)),
        (
            "con Daga",
            ("/ficha Rival: Ser espíritu, Voluntad 1, Esencia 9", "/umbra Ana: dentro", *DODGES),
        ),
        ("con Daga", ("/manada Eco: miembros Ana, efecto +1 dados a daño",)),
        ("con Daga +1", ("/daño Ana: 2", "/ficha Rival: Absorbe letal")),
    ],
)
def test_werewolf(preview, attack, lines):
    table = table_with("werewolf", *GAROU, *lines, *FIGHT)
    table.say("Marta", "/ficha Ana: Rabia 2")  # so that her turn goes on after the attack
    assert preview(table, attack)[1] == [outcome_of(table, attack, "Rival", AT_DIFFICULTY_SIX)]


def test_werewolf_split_actions_with_one_point_of_willpower(preview):
    table = table_with("werewolf", *GAROU, "/ficha Ana: Pelea 2, Rabia 2", *FIGHT)
    first, second = preview(table, "con Daga voluntad")[2]
    table.say("Ana", "/acciones 2")
    assert first == outcome_of(table, "con Daga voluntad", "Rival", AT_DIFFICULTY_SIX)
    table.say("Ana", "/acción")
    assert second == outcome_of(table, "con Daga", "Rival", AT_DIFFICULTY_SIX)


def test_werewolf_counts_rage_actions_in_every_row_and_no_action_that_is_spent(preview):
    table = table_with("werewolf", *GAROU, "/ficha Ana: Pelea 3, Rabia 4", *FIGHT)
    table.say("Ana", "/rabia 2")
    rows = dict(preview(table, "con Daga"))
    assert {actions: len(attacks) for actions, attacks in rows.items()} == {1: 3, 2: 4, 3: 4, 4: 3}

    table.say("Ana", "/acción\n/acción")
    assert preview(table, "con Daga")[1] == rows[1][2:]
    assert rows[1][2] == outcome_of(table, "con Daga", "Rival", AT_DIFFICULTY_SIX)


def test_werewolf_counts_only_the_dodges_that_the_target_has_left(preview):
    table = table_with("werewolf", *GAROU, "/ficha Ana: Rabia 4", *DODGES, *FIGHT)
    table.say("Ana", "/rabia 1")
    dodged, free = preview(table, "con Daga")[1]
    table.say("Ana", "/atacar Rival con Daga", dice=[2, 2, 2])
    assert dodged < free == outcome_of(table, "con Daga", "Rival", AT_DIFFICULTY_SIX)


def test_cthulhutech_counts_the_attacks_that_are_left_and_drama_in_one(preview):
    table = table_with("cthulhutech", *PEOPLE, *ONE_DAMAGE_DIE, *FIGHT)
    with_drama, without = preview(table, "con Rifle drama 1")[2]
    table.say("Ana", "/acciones 2\n/acción")
    assert preview(table, "con Rifle")[2] == [without] != [with_drama]
    assert without == outcome_of(table, "con Rifle", "Rival", EVERY_FACE)


@pytest.mark.parametrize(
    ("game", "lines", "roll"),
    [
        ("werewolf", ("/como Ana: /tiro 3 voluntad refleja",), "atacar Rival con Daga voluntad"),
        ("werewolf", ("/como Ana: /tiro 3 voluntad refleja",), "tiro 3 voluntad"),
        ("werewolf", ("/ficha Ana: Voluntad actual 0",), "atacar Rival con Daga voluntad"),
        ("werewolf", ("/ficha Ana: Voluntad actual 0",), "tiro Destreza voluntad"),
        ("werewolf", ("/ficha Ana: Rabia 2", "/como Ana: /acción"), "atacar Rival con Daga"),
        ("cthulhutech", ("/ficha Ana: Drama 1",), "atacar Rival con Rifle drama 2"),
        ("cthulhutech", ("/ficha Ana: Drama 1",), "tiro Pelea drama 2"),
        ("cthulhutech", ("/regla allowances asked",), "tiro Pelea límite"),
    ],
)
def test_what_would_be_refused_has_no_odds(game, lines, roll):
    table = table_with(game, *(GAROU if game == "werewolf" else PEOPLE), *FIGHT, *lines)
    foreseen = table.attempt("Ana", f"/prob {roll.removeprefix('tiro ')}").refusal
    assert foreseen.phrase == table.attempt("Ana", f"/{roll}").refusal.phrase
