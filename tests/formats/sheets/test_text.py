"""Sheets as people keep them in text and in spreadsheets."""

from pathlib import Path

import pytest

from tests.formats.sheets.reading import omitted, read, understood
from tirada.formats.sheets.limits import MOST_LINES
from tirada.language import Refusal

SAMPLES = Path(__file__).with_name("samples")
GAROU = (SAMPLES / "garou.txt").read_text("utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "Fuerza: 3\nPelea: 2",
        "strength=3\r\nBRAWL = 2\r\n",
        "Fuerza 3, Pelea 2.",
        "/ficha Fuerza 3; Pelea 2",
        "Ana: Fuerza 3, Pelea 2",
        "Fuerza 3 Pelea 2",
        "Fuerza 3\0\nPelea 2\x1a",
        "Fuerza 3 • Pelea 2",
        "Fuerza 3 / Pelea 2",
        "Fuerza 3 - Pelea 2",
        "Fuerza 3 y Pelea 2",
        "Fuerza - 3\nPelea — 2",
        "Fuerza\u00a0:\u00a03\u200b\nPelea ２",
        "Fuerza ●●●○○\nPelea ●●○○○",
        "Fuerza●●●○○ Pelea●●○○○",
        "Fuerza ● ● ● ○ ○   Pelea ● ● ○ ○ ○",
        "Fuerza •••\nPelea ••",
        "Fuerza ■■■□□\nPelea ★★☆☆☆",
        "Fuerza ⚫️⚫️⚫️⚪️⚪️\nPelea ◆◆◇◇◇",
        "Fuerza xxxoo\nPelea XXOOO",
        "Fuerza ***  Pelea **",
        "Fuerza ***\nPelea **",
        "Fuerza [x][x][x][ ][ ]\nPelea [x][x][ ][ ][ ]",
        "Fuerza ●●●○○ (3)\nPelea 2 ●●○○○",
        "Fuerza (3)\nPelea [2]",
        "Fuerza 3/5\nPelea 2 / 5",
        "Fuerza........3    Pelea………2",
        "Fuerza . . . . 3\nPelea______2",
        "Fuerza-----3\nPelea\t\t2",
        "Fuerza\n3\nPelea\n2",
        "ATRIBUTOS\nFísicos (7): Fuerza 3\n=== Habilidades ===\n-----\nPelea 2",
        "# Ana\n## Atributos\n- **Fuerza**: 3\n* __Pelea:__ **2**",
        "1. Fuerza 3\n2) Pelea 2",
        "| Rasgo | Valor |\n|---|:-:|\n| Fuerza | 3 |\n| Pelea | ●● |",
        "| Fuerza | 3 | Pelea | 2 |",
        "[b]Fuerza:[/b] [color=#f00]3[/color]\n[list][*]Pelea 2[/list]",
        "<tr><td>Fuerza</td><td>3</td></tr>\n<b>Pelea</b>&nbsp;2<br>",
        "```ansi\n\x1b[1;32mFuerza\x1b[0m 3\nPelea 2\n```",
        "Fuerza,3\nPelea,2",
        "Fuerza;3,00E+00\nPelea;2.0e+00",
        'sep=;\n"Rasgo";"Valor"\n"Fuerza";"3,0"\n;\n"Pelea";"2.0"',
        "Mi personaje;;\n\nRasgo;Valor;\nFuerza;3;\nPelea;2;",
        "Valor,Rasgo\n3,Fuerza\n2,Pelea",
        "Fuerza,Pelea\n3,2",
        "Fuerza\tPelea\n●●●\t●●",
        "Atributo,Valor,Habilidad,Valor\nFuerza,3,Pelea,2",
        "Físicos,Fuerza,3\nTalentos,Pelea,2",
        "Fuerza 3\nPelea 2\nStrength ●●●",
    ],
)
def test_ways_of_writing_the_same_sheet(text):
    found = read(text)
    assert (understood(found), omitted(found)) == (["Strength 3", "Brawl 2"], {})


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("sample", ["rows.csv", "columns.csv"])
def test_encodings(sample, encoding):
    found = read((SAMPLES / sample).read_text("utf-8").encode(encoding))
    expected = "Strength 2, Dexterity 3, Perception 4, Primal Urge 2, Linguistics 3, Willpower 5"
    assert (", ".join(understood(found)), omitted(found)) == (expected, {})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("tribe", ["Señores", "Ñu", "Uktena’s", "Águila – norte", "Cigüeña"])
def test_a_few_spanish_words_are_enough_to_tell_the_encoding(tribe, encoding):
    found = read(f"Tribu: {tribe}\r\nEmpatía 2".encode(encoding))
    assert understood(found) == ["Empathy 2", f"Tribe {tribe.partition(' – ')[0]}"]


def test_a_whole_sheet():
    found = read(GAROU)
    sheet = found.sheet
    assert (found.name, omitted(found)) == ("Ilune Arrieta", {})
    assert (sheet["breed"], sheet["auspice"], sheet["tribe"]) == (
        "homid",
        "theurge",
        "Hijos de Gaia",
    )
    assert sheet["specialties"] == {"perception": "rastros"}
    assert (sheet["traits"]["willpower"], sheet["willpower"], sheet["rage"]) == (5, 3, 2)
    assert [sheet["traits"][key] for key in ("strength", "charisma", "perception")] == [2, 3, 4]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Fuerza 9", "cannot be 9"),
        ("Fuerza -2", "cannot be −2"),
        ("Fuerza ○○○○○", "cannot be 0"),
        ("Fuerza 99999999999999", "whole number"),
        ("Fuerza: mucha", "whole number"),
        ("Fuerza:", "no value"),
        ("Fuersa 3", "Did you mean Fuerza?"),
        ("Sentir Fuerza 2", "not a trait"),
        ("Pelea con cuchillos 3", "not a trait"),
        ("Rites 2", "not a trait"),
        ("Crinos: Fuerza 5, Destreza 4", "not a trait"),
        ("3 Fuerza, 2 Destreza", "not a trait"),
        ("Fuerza 3\nStrength 4", "different values"),
        ("Raza: vampiro", "not a known breed"),
        ("Arma: Daga, \x1b", "expected form"),
        ("Especialidad: garras", "which trait"),
        ("Fuerza,Destreza\n3,2\n4,1", "single row"),
        ("Fuerza,Destreza\n3,5,2", "single row"),
        *(
            (line, "more than one way")
            for line in (
                *("Fuerza 3.5", "Fuerza: 3,5", "Fuerza 3-4", "Fuerza 3 o 4", "Fuerza 3+1"),
                *("Fuerza 3?", "Fuerza +2", "Fuerza 3d10", "Fuerza 3/7", "Fuerza 3 años"),
                *("Fuerza ●●●○○ 4", "Fuerza ●○●", "Fuerza ooo", "Fuerza OOOoo", "Fuerza 3 -> 4"),
                *("Voluntad 5/10", "Rabia 3/5", "Voluntad,5,0", "Voluntad 5/3/1", "Fuerza 1e1"),
                *(
                    "Fuerza ●●●○○ +1",
                    "Fuerza 2 ½",
                    "Experiencia 10¹",
                    "Fuerza ~3",
                    "Fuerza 3 - o 4",
                    "Fuerza >3",
                    "Fuerza .5",
                ),
            )
        ),
    ],
)
def test_what_is_doubtful_is_listed_and_the_rest_is_read(line, reason):
    found = read(f"Sigilo 1\n{line}\nAlerta 2")
    assert understood(found) == ["Alertness 2", "Stealth 1"]
    assert found.omissions
    assert all(reason in each for each in omitted(found).values())


@pytest.mark.parametrize(
    "text",
    [
        "Voluntad 5/3",
        "Fuerza de Voluntad: 3/5",
        "Voluntad actual 3\nVoluntad 5",
        "Willpower (permanent): 5\nTemporary Willpower: 3",
        "Rasgo;Permanente;Actual\nVoluntad;5;3",
    ],
)
def test_a_pool_and_what_is_left_of_it(text):
    assert understood(read(text)) == ["Willpower 5", "Current Willpower 3"]


@pytest.mark.parametrize(
    "text",
    [
        "Pelea 4 (garras, dientes)",
        "Pelea (garras, dientes): ●●●●○",
        "Pelea 4\nEspecialidad: Pelea (garras, dientes)",
        'Habilidad,Nivel,Especialidad\nPelea,4,"garras, dientes"',
    ],
)
def test_specialties(text):
    sheet = read(text).sheet
    assert (sheet["traits"]["brawl"], sheet["specialties"]) == (4, {"brawl": "garras, dientes"})


def test_what_stands_beside_a_trait_is_listed_without_costing_it():
    found = read("Edad 22  Fuerza 3 (7)  Concepto: cazadora  Voluntad ●●●●○ □□□□□")
    assert understood(found) == ["Strength 3", "Willpower 4", "Notes: Concepto: cazadora"]
    assert list(omitted(found)) == ["Edad 22", "Fuerza (7)", "□□□□□"]


def test_a_column_of_notes_sets_nothing():
    found = read('Fuerza;Notas\n3;"De noche, Destreza 4"')
    assert understood(found) == ["Strength 3", "Notes: De noche, Destreza 4"]


def test_a_note_beside_a_word_is_listed():
    found = read("Auspicio: Ahroun (luna llena)")
    assert (understood(found), list(omitted(found))) == (["Auspice Ahroun"], ["(luna llena)"])


def test_words_on_one_line():
    found = read("Nombre: Ana Sol Tribu: Fianna Raza: metis Absorbe: letal y contundente")
    assert (found.name, found.sheet["tribe"], found.sheet["form"]) == (
        "Ana Sol",
        "Fianna",
        "crinos",
    )
    assert found.sheet["soaks"] == ["bashing", "lethal"]


def test_a_cthulhutech_person():
    found = read(
        "Habilidad;Atributo;Nivel\nPuntería (+1);Percepción;3\n\nAgilidad 7/10\nDrama 4\n"
        "Historia: 3 años en la academia\nPistola, daño 2\nInformática 2 (redes)\n"
        "Arma: Rifle, Puntería, daño 3",
        "cthulhutech",
    )
    assert understood(found) == [
        *("Agility 7", "Marksman 3", "Computers 2", "Drama 4", "Specialty Marksman 1"),
        "Weapon Rifle: Puntería, daño 3",
    ]
    assert list(omitted(found)) == [
        *("atributo", "Historia: 3 años en la academia", "Pistola", "daño 2", "Informática (redes)")
    ]


def test_a_mecha_is_told_by_its_traits():
    sheet = read("Integridad 12\nIniciativa -1\nControl +2\nTamaño: grande", "cthulhutech").sheet
    assert (sheet["vehicle"], sheet["size"]) == (True, "large")
    assert [sheet["traits"][key] for key in ("integrity", "initiative", "control")] == [12, -1, 2]


def test_a_derived_value_is_written_down_only_when_it_differs():
    found = read("Fuerza 7\nTenacidad 7\nVitalidad 12\nReflejos 9", "cthulhutech")
    assert found.sheet["fixed"] == ["reflex"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b" \n", "empty"),
        (bytes(range(256)), "not a text file"),
        ("Querido diario", "No trait was understood"),
        ("Fuersa 3", "Did you mean Fuerza"),
    ],
)
def test_a_file_with_nothing_in_it(content, reason):
    with pytest.raises(Refusal, match=reason):
        read(content)


def test_a_code_fence_is_no_title():
    found = read("```text\nIlune\nFuerza 3\n```")
    assert (found.name, omitted(found)) == ("Ilune", {})


def test_limits_are_named():
    found = read("x" * 100_000 + "\nFuerza 3\n" + "---\n" * MOST_LINES + "Pelea 2")
    assert understood(found) == ["Strength 3"]
    assert ["limit" in reason for reason in omitted(found).values()] == [True, True]
