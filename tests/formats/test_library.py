"""A table's library, through files and spreadsheets."""

import json

import pytest

from tests.formats.sheets.making import workbook
from tests.formats.sheets.reading import import_at
from tests.support.tabletop import Table
from tirada.formats import library, sheets
from tirada.games import GAMES
from tirada.games.demo import demo_for
from tirada.language import Language, Refusal, say
from tirada.render.text import blocks_text
from tirada.table.filing.library import entries
from tirada.table.panels import gm
from tirada.table.panels.characters.sheets import sheet

ENGLISH = Language.ENGLISH
ROWS = [
    ["Tipo", "Daño", "Nombre", "Coste", "Efecto", "Habilidad", "Fuerza", "Armas", "Oculto"],
    ["Criatura", "", "Siluro", "", "", "", "7", "Bichero", ""],
    ["Don", "", "Bruma", "1 Gnosis, 1 Rabia", "+2 dados a Sigilo\n+1 Fuerza", "", "", "", "sí"],
    ["Arma", "Fuerza + 2", "Bichero", "", "", "Pelea", "", "", "no"],
]


def take_in(table, data):
    """Preview it and save it, as the page does."""
    found = library.rehearse(table.view_of("Marta"), data, table.sources)
    again = library.rehearse(table.view_of("Marta"), found.file, table.sources)
    assert again.omissions == ()
    if entry := library.save(table.view_of("Marta"), again, table.sources):
        table.commit(entry)
    return found


def exported(table):
    return library.export(table.view_of("Marta"))


def names(table, member):
    return sorted(each.name for each in entries(table.view_of(member)))


def as_text(rows, delimiter):
    return "\r\n".join(delimiter.join(f'"{cell}"' for cell in row) for row in rows)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("game", ["werewolf", "cthulhutech"])
def test_a_round_trip_loses_nothing(game, language):
    table, other = Table(game, "Ana"), Table(game, "Ana")
    demo = demo_for(GAMES[game], language)
    for line in (*demo.lines, *demo.welcome("Ana")):
        table.say("Marta", line)
    table.say("Marta", '/habilidad oculta "Buceo"' + ": Fuerza" * (game == "cthulhutech"))
    table.say("Marta", '/arma biblioteca: oculto "Red", Buceo, daño 1')
    table.say("Marta", "/ficha Ana: Buceo 2\n/notas Ana: Zurda\n\n/y terca")
    table.say("Marta", "/biblioteca guardar Ana: criatura Doble")
    document = exported(table)

    assert take_in(other, json.dumps(document).encode()).omissions == ()

    key = lambda row: (row["kind"], row["name"])  # noqa: E731
    assert sorted(exported(other)["entries"], key=key) == sorted(document["entries"], key=key)
    assert names(other, "Ana") == names(table, "Ana")
    assert not {"Red", "Doble"} & {*names(other, "Ana")}
    other.say("Marta", "/criatura Doble")
    twin = sheets.export(other.view_of("Marta"), other.character("Doble"))
    original = sheets.export(table.view_of("Marta"), table.character("Ana"))
    for part in ("traits", "weapons", "power_details", "notes"):
        assert twin[part] == original[part]
    assert take_in(other, json.dumps(document)).changes == ()


@pytest.mark.parametrize(
    "save",
    [
        lambda: as_text(ROWS, "\t"),
        lambda: as_text([["Mi biblioteca"], [], *ROWS, [""]], ";").encode("cp1252"),
        lambda: as_text([row[::-1] for row in ROWS], ",").encode("utf-16"),
        lambda: workbook({"Hoja 1": ROWS}),
    ],
    ids=["pasted", "titled", "reversed", "workbook"],
)
def test_a_spreadsheet_is_what_one_would_type(save):
    typed, table = Table("werewolf", "Ana"), Table("werewolf", "Ana")
    for line in (
        '/don biblioteca: oculto "Bruma", coste 1 Gnosis y 1 Rabia, efecto +2 dados a Sigilo,'
        " efecto +1 Fuerza",
        "/arma biblioteca: Bichero, Pelea, daño Fuerza + 2",
        "/criatura biblioteca: Siluro, Fuerza 7; arma: Bichero",
    ):
        typed.say("Marta", line)
    assert take_in(table, save()).omissions == ()
    desks = [blocks_text(gm.desk(each.view_of("Marta")), ENGLISH) for each in (typed, table)]
    assert desks[0] == desks[1]
    assert names(table, "Ana") == ["Bichero"]
    table.say("Marta", "/deshacer")
    assert names(table, "Marta") == []


def test_titles_say_what_follows_and_what_is_not_understood_is_listed():
    table = Table("werewolf")
    found = take_in(
        table,
        "Gifts\nName;Level;Roll;Difficulty;Page\nHaze;1.0;Wits;7.;12\nBad;1;Wats;;\nTwice;1\nTwice;2\n"
        ";3\nArmour\nName;Soak;Penalty\nCoat;1;-1\nLong;1;1;1",
    )
    assert names(table, "Marta") == ["Coat", "Haze"]
    assert "Wits dif 7" in say(found.understood[0].text, ENGLISH)
    assert {each.source for each in found.omissions} == {"Page", "3", "Long", "Twice", "Bad"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: text[:-9], "cut short"),
        (lambda text: text.replace("werewolf", "cthulhutech"), "another game"),
        (lambda text: text.replace("tirada-library", "tirada-sheet"), "neither"),
        (lambda text: "Bruma;1\nNiebla;2", "header row"),
        (lambda text: 'Nombre,Descripción\nBruma,"Una nube', "cut short"),
        (lambda text: "Nombre;Nivel\n" + "A;1\n" * 5000, "too many rows"),
    ],
)
def test_whole_files_that_are_refused(change, reason):
    table = Table("werewolf")
    with pytest.raises(Refusal, match=reason):
        take_in(table, change(json.dumps(exported(table))))


def test_what_is_imported_in_a_hidden_scene_stays_hidden():
    table = Table("werewolf", "Ana", "Bruno")
    table.say("Marta", "/don biblioteca: Rocío, nivel 1")
    table.say("Marta", "/paralela Cueva: oculta Bruno")
    found = take_in(table, "Don;Nivel\nBruma;1\nRocío;2")
    assert [each.source for each in found.omissions] == ["Rocío"]
    assert (names(table, "Marta"), names(table, "Ana")) == (["Bruma", "Rocío"], ["Rocío"])


def test_panels_do_not_grow_with_a_large_library():
    table, sizes = Table("werewolf", "Ana"), []
    table.say("Marta", "/aprobar Ana: ficha")
    for count in (100, 400):
        take_in(table, "Don;Nivel\n" + "".join(f"Bruma {n};1\n" for n in range(count)))
        blocks = (
            gm.desk(table.view_of("Marta")),
            sheet(table.view_of("Ana"), table.character("Ana").id),
        )
        sizes.append(len(repr(blocks)))
    assert sizes[0] == sizes[1]
    found = table.say("Ana", "/biblioteca poderes página 2 bruma 3").reply[0]
    assert (found.note, len(found.blocks)) == ("111", 21)


def test_a_second_form_is_kept_in_the_library_and_in_a_sheets_file():
    table = Table("cthulhutech")
    table.say("Marta", "/pnj Uno\n/forma Uno: Espina, Fuerza 13\n/pnj Dos")
    table.say("Marta", "/biblioteca guardar Uno: criatura Tres\n/criatura Tres")
    first = sheets.export(table.view_of("Marta"), table.character("Uno"))
    import_at(table, "Marta", "Dos", first)
    assert first["form"]
    for name in ("Dos", "Tres"):
        assert sheets.export(table.view_of("Marta"), table.character(name))["form"] == first["form"]


def test_cells_as_spreadsheets_leave_them():
    table = Table("werewolf")
    found = take_in(
        table,
        "Nombre;Tipo;Nivel;Absorción\nBruma;don;2E+00;N/A\nPeto;armadura;n/d;2,00\nTotal;;;2\n"
        "Mil;don;1.000",
    )
    assert [say(each.text, ENGLISH) for each in found.understood] == [
        "Bruma (Gift, level 2)",
        "Peto (soak 2, penalty 0, worn)",
    ]
    assert [each.source for each in found.omissions] == ["Total", "Mil"]


def test_an_export_that_was_edited_by_hand():
    table = Table("werewolf")
    entry = {"kind": " Power.", "name": "Bruma", "terms": "level 1", "page": 12, "hidden": None}
    document = exported(table) | {"version": "1", "game": "Werewolf", "entries": [entry]}
    found = take_in(table, json.dumps(document))
    assert names(table, "Marta") == ["Bruma"]
    assert [each.source for each in found.omissions] == ["entries.page"]
