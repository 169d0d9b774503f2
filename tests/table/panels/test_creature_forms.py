"""Changing a creature of the library in its form."""

import pytest

from tests.support.tabletop import ENGLISH, Table
from tests.support.taps import flatten, given_by
from tirada.formats import library, sheets
from tirada.language import say
from tirada.table.model.layout import Buttons
from tirada.table.panels import gm

CREATURES = {
    "garou": (
        "werewolf",
        '/pnj Bicho: Fuerza 7, Apariencia 0, Raza lupus, Forma hispo, Tribu "A; b", Rabia 3',
        '/arma Bicho: "Uña; rota", Pelea, daño 2',
        "/don Bicho: Bruma, coste 1 Rabia, efecto +1 Fuerza, descripción Sube; y {baja}",
        "/notas Bicho: Uno\nDos",
    ),
    "tager": (
        "cthulhutech",
        "/pnj Bicho: Fuerza 7, Pelea 2, Especialidad Pelea 1, Vitalidad 30, Gigante",
        "/forma Bicho: Espina, Fuerza 13",
    ),
    "mecha": (
        "cthulhutech",
        "/mecha Bicho: Integridad 14, Iniciativa -2, Tamaño grande",
        "/sistema Bicho: Radar, Sensores 2, código leve",
    ),
}


def table_with(creature):
    game, *lines = CREATURES[creature]
    table = Table(game)
    for line in (*lines, "/biblioteca guardar Bicho: criatura Siluro"):
        table.say("Marta", line)
    return table


def edit(table, values):
    rows = (each for each in flatten(gm.desk(table.view_of("Marta"))) if isinstance(each, Buttons))
    lines = (say(each.command, ENGLISH) for row in rows for each in row.buttons)
    [form] = table.say("Marta", next(it for it in lines if it.endswith('edit "Siluro"'))).reply
    given = (given_by(it, values.pop(say(it.label, ENGLISH), it.value)) for it in form.fields)
    table.say("Marta", form.command + "".join(given))
    assert not values


@pytest.mark.parametrize("creature", CREATURES)
def test_saving_it_untouched_changes_nothing(creature):
    table = table_with(creature)
    before = library.export(table.view_of("Marta"))
    edit(table, {})
    assert library.export(table.view_of("Marta")) == before


def test_it_is_renamed_and_loses_and_gains_things():
    table = table_with("garou")
    table.say("Marta", "/arma biblioteca: Red, Pelea, daño 1")
    changes = {"Name": "Lucio", "Strength": "9", "Rage": "", "More traits": "Pelea 4, Sigilo 2"}
    edit(table, changes | {"Uña; rota": "", "Weapons from the library, with commas between": "Red"})

    assert table.attempt("Marta", "/criatura Siluro").refusal
    table.say("Marta", "/criatura Lucio")
    sheet = sheets.export(table.view_of("Marta"), table.character("Lucio"))
    assert [sheet["traits"][key] for key in ("strength", "rage", "brawl")] == [9, 0, 4]
    assert [each["name"] for each in sheet["weapons"]] == ["Red"]
    assert (sheet["form"], sheet["powers"], sheet["notes"]) == ("hispo", ["Bruma"], "Uno\nDos")
