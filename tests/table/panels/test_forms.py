"""A form that says "new" never changes what exists, and one that says "edit" never makes a copy."""

import pytest

from tests.support import taps
from tests.support.tabletop import ENGLISH, Table, shown
from tirada.language import say
from tirada.render.text import blocks_text
from tirada.table.model.layout import Form, Input
from tirada.table.panels import gm
from tirada.table.panels.characters import sheets
from tirada.table.system.game import game_of

AWKWARD = 'Colt .45, "old": #1 (oculto)'


def form(blocks, start, submit=None):
    forms = (each for each in taps.flatten(blocks) if isinstance(each, Form))
    return next(
        it
        for it in forms
        if it.command.startswith(start) and submit in (None, say(it.submit, ENGLISH))
    )


def filled(form, **typed):
    """As it starts, but for the fields given by their English labels."""

    def value(field):
        first = say(field.choices[0].value, ENGLISH) if field.input is Input.CHOICE else ""
        return typed.pop(say(field.label, ENGLISH).replace(" ", "_"), field.value or first)

    line = form.command + "".join(taps.given_by(each, value(each)) for each in form.fields)
    assert not typed
    return line


def sheet_of(table, name, reader="Marta"):
    return sheets.sheet(table.view_of(reader), table.character(name).id)


def details(table, name):
    return (
        game_of(table.state)
        .sheets.sheet_io()
        .details(table.view_of("Marta"), table.character(name))
    )


@pytest.mark.parametrize(
    ("start", "name"),
    [
        ("/npc", "Sombra"),
        ("/character", "Sombra"),
        ("/character", "ANA"),
        ("/mech", "Muro"),
        ("/task", "Abrir"),
    ],
)
def test_a_new_thing_with_a_name_in_use_is_refused(start, name):
    table = Table("cthulhutech", "Bruno", "Ana")
    table.say("Marta", "/pnj Sombra: oculto\n/mecha Muro: Integridad 30\n/tarea Abrir: dif 8")
    line = filled(form(gm.desk(table.view_of("Marta")), start), Name=name)
    assert "already in use" in str(table.attempt("Marta", line).refusal)


@pytest.mark.parametrize(
    "start", ["/npc", "/character", "/mech", "/task", "/scene", "/parallel", "/story"]
)
def test_what_is_typed_for_a_name_is_the_name(start):
    table = Table("cthulhutech", "Ana")
    new = form(gm.desk(table.view_of("Marta")), start)
    typed = {say(new.fields[0].label, ENGLISH).replace(" ", "_"): AWKWARD}
    played = table.say(
        "Marta", filled(new, **typed, **({"Difficulty": "8"} if start == "/task" else {}))
    )
    assert AWKWARD in shown(played, table.member("Marta"))


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_a_weapon_is_added_once_and_renamed_in_place(game):
    table = Table(game, "Ana")
    table.say("Ana", filled(form(sheet_of(table, "Ana"), '/weapon "Ana": new'), Name=AWKWARD))
    table.say("Ana", filled(form(sheet_of(table, "Ana"), '/weapon "Ana": new'), Name="Daga"))
    again = filled(form(sheet_of(table, "Ana"), '/weapon "Ana": new'), Name="daga")
    editing = form(sheet_of(table, "Ana"), '/weapon "Ana": change')
    assert [each["name"] for each in details(table, "Ana")["weapons"]] == [AWKWARD, "Daga"]

    assert "already in use" in str(table.attempt("Ana", again).refusal)
    assert "already in use" in str(table.attempt("Ana", filled(editing, Name="Daga")).refusal)
    table.say("Ana", filled(editing, Name="Rifle"))
    assert "any more" in str(table.attempt("Ana", filled(editing)).refusal)

    assert [each["name"] for each in details(table, "Ana")["weapons"]] == ["Rifle", "Daga"]


@pytest.mark.parametrize(
    "damage", ["daño 3", "daño Fuerza + 1", "daño Fuerza - 1", "daño 3, sin plata"]
)
def test_saving_a_weapon_as_it_is_changes_nothing(damage):
    table = Table("werewolf", "Ana")
    table.say("Ana", f"/arma {'Luna de plata' if 'plata' in damage else 'Maza'}, Pelea, {damage}")
    before = details(table, "Ana")
    table.say("Ana", filled(form(sheet_of(table, "Ana"), '/weapon "Ana": change')))
    assert details(table, "Ana") == before


def test_renaming_a_part_that_has_shut_down_does_not_mend_it():
    table = Table("cthulhutech")
    table.say(
        "Marta", "/mecha Muro\n/sistema Muro: Radar, código grave\n/daño Muro: 35\n/curar Muro: 35"
    )
    table.say(
        "Marta", filled(form(sheet_of(table, "Muro"), '/system "Muro": change'), Name="Sonar")
    )
    assert table.sheet("Muro")["down"] == ["Sonar"]


def test_played_by_starts_at_its_player_and_keeps_a_hidden_character_hidden():
    table = Table("werewolf", "Bruno", "Ana")
    table.say("Marta", "/pnj Sombra: oculto")
    before = [table.character(name) for name in ("Ana", "Sombra")]
    for name in ("Ana", "Sombra"):
        played = table.say("Marta", filled(form(sheet_of(table, name), "/character")))
        assert "Sombra" not in shown(played, table.member("Ana"))
    assert [table.character(name) for name in ("Ana", "Sombra")] == before


def test_a_pilot_who_is_handed_over_on_foot_takes_their_mecha():
    table = Table("cthulhutech", "Ana", "Bruno")
    table.say("Marta", "/personaje Eva: Ana\n/mecha Muro\n/mecha Lanza\n/pilotar Eva: Lanza")
    table.say("Marta", "/pilotar Ana: Muro\n/pilotar Ana: no\n/pilotar Eva: no")
    table.say("Marta", "/personaje Ana: Bruno")
    owners = [table.character(name).owner for name in ("Muro", "Lanza")]
    assert owners == [table.member("Bruno").id, table.member("Ana").id]


def test_emptied_fields_stay_empty():
    garou, pilot = Table("werewolf", "Ana"), Table("cthulhutech", "Ana")
    garou.say("Ana", "/ficha Raza lupus, Tribu Fianna, Auspicio ahroun")
    pilot.say("Ana", "/ficha Vitalidad 40, Armadura trauma 2")

    garou.say("Ana", filled(form(sheet_of(garou, "Ana"), "/sheet"), Tribe="", Auspice="none"))
    pilot.say("Ana", filled(form(sheet_of(pilot, "Ana"), "/sheet"), Vitality="", Trauma_armour=""))

    assert (garou.sheet("Ana")["tribe"], garou.sheet("Ana")["auspice"]) == (None, None)
    assert [pilot.sheet("Ana")["traits"][key] for key in ("vitality", "trauma_armour")] == [10, 0]


def test_a_specialty_shows_while_a_form_changes_its_trait():
    table = Table("werewolf", "Ana")
    table.say("Ana", "/ficha Raza metis, Fuerza 4, Especialidad Fuerza Presa de hierro")
    assert "Presa de hierro, 8 in Crinos" in blocks_text(sheet_of(table, "Ana"), ENGLISH)
