"""Sheets of a game from a file, and free-form ones, brought in from text."""

from tests.formats.sheets.reading import import_at
from tests.support.tabletop import Table


def test_a_pasted_sheet_fills_a_files_traits_tracks_and_texts():
    table = Table("d20", "Ana")
    import_at(table, "Ana", "Ana", "Clase: Pícara\nDestreza 16\nSigilo: 1\nPuntos de vida 7/10")
    sheet = table.sheet("Ana")
    assert (sheet["traits"]["dexterity"], sheet["traits"]["stealth"]) == (16, 1)
    assert (sheet["tracks"], sheet["texts"]) == ({"hit_points": 7}, {"class": "Pícara"})


def test_at_a_generic_table_any_name_with_a_value_is_a_field():
    table = Table("generic", "Ana")
    text = "Nombre: Ana\n\nFuerza;3\nMaña 2, Suerte -1\nEquipo: cuerda 10, yesca\nSin valor"
    found = import_at(table, "Ana", "Ana", text)
    sheet = table.sheet("Ana")
    assert sheet["traits"] == {"Fuerza": 3, "Maña": 2, "Suerte": -1}
    assert sheet["texts"] == {"Equipo": "cuerda 10, yesca"}
    assert [each.source for each in found.omissions] == ["Sin valor"]
