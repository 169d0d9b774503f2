"""What players write around their traits, and what only looks like a trait."""

import pytest

from tests.formats.sheets.reading import import_at, omitted, read, understood
from tests.support.tabletop import Table


@pytest.mark.parametrize(
    "text",
    [
        *("Esquivar: Adepto", "Dodge ADEPT", "Esquivar (adepta)", "Esquivar - Adepto."),
        *("Esquivar: Adepto (3)", "Esquivar 3 (Adepto)", "Esquivar 3 - Adepto"),
        *("Esquivar ●●●○○ Adepto", "Esquivar\nAdepto", "Esquivar;Adepto", "Esquivar;3;Adepto"),
        *("Habilidad,Nivel\nEsquivar,Adepto", "Nombre,Esquivar\nKerr,Adepto"),
    ],
)
def test_a_skill_by_its_levels_name(text):
    found = read(text, "cthulhutech")
    assert (understood(found), omitted(found)) == (["Dodge 3"], {})


def test_each_level_and_what_is_no_level():
    found = read(
        "Maestro Kerr\nProfesión: Estudiante\nFuerza: Experto\nSigilo: Adepto (4)\n"
        "Educación: Estudiante de medicina\nPilotar estudiante, Esquivar novato, Pelea experto\n"
        "Puntería: Maestro (+1)",
        "cthulhutech",
    )
    assert found.name == "Maestro Kerr"
    assert understood(found) == [
        *("Pilot 1", "Dodge 2", "Fighting 4", "Marksman 5", "Specialty Marksman 1"),
        "Notes: Profesión: Estudiante",
    ]
    assert len(found.omissions) == 3


@pytest.mark.parametrize("text", ["Drama Points 7", "Puntos de Drama: 7", "drama pts. 7"])
def test_drama_points(text):
    assert understood(read(text, "cthulhutech")) == ["Drama 7"]


@pytest.mark.parametrize(
    "text",
    [
        "Str 1, Dex 2, Sta 3, Cha 4, Man 5, App 1, Per 2, Int 3, Wit 4, WP 5",
        "FUE 1 DES 2 RES 3 CAR 4 MAN 5 APA 1 PER 2 INT 3 AST 4 FdV 5",
        "Fza. 1, Dest. 2, Stam. 3, Car. 4, Manip. 5, Apar. 1, Perc. 2, Intel. 3, Ast. 4, Vol. 5",
        "Str,Dex,Sta,Cha,Man,App,Per,Int,Wits,F. de Voluntad\n1,2,3,4,5,1,2,3,4,5",
    ],
)
def test_short_forms(text):
    assert ", ".join(understood(read(text))) == (
        "Strength 1, Dexterity 2, Stamina 3, Charisma 4, Manipulation 5, Appearance 1, "
        "Perception 2, Intelligence 3, Wits 4, Willpower 5"
    )


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Rage: 6 – a note", ["a note"]),
        ("Rage ●●●●●● - she is working on it", ["she is working on it"]),
        ("Rabia 6—muy alta", ["muy alta"]),
        ("Rabia 6 // subir pronto", ["subir pronto"]),
        ("Rabia 6. Sube con la luna", ["Sube con la luna"]),
        ("Rage 6 - tribe elders worry", ["tribe elders worry"]),
        ("Rage: 6 – when angry, Strength 5", ["when angry, Strength 5"]),
        ("Rabia 6\nAullido, Rabia 1", ["Aullido", "Rabia 1"]),
        ("Rabia 6\nFuerza (+4) 5  Destreza (Crinos) 4", ["Fuerza (+4) 5", "Destreza (Crinos) 4"]),
    ],
)
def test_notes_and_sentences_beside_a_value(text, left_out):
    found = read(text)
    assert (understood(found), list(omitted(found))) == (["Rage 6"], left_out)


@pytest.mark.parametrize(
    "text",
    [
        "Raza:\nLupus\nTribu:\nHijos de Gaia",
        "Raza\n\nLupus\n\n**Tribu**\n\nHijos de Gaia",
        "Raza;Tribu\nLupus;Hijos de Gaia",
        "Raza: Lupus. Tribu: Hijos de Gaia.",
        "Raza: Lupus – nacida en el monte\nTribu: Hijos de Gaia - por su madre",
        "Raza: Lupus\nRaza Pura 3\nTribu: Hijos de Gaia",
        "Raza: Lupus Raza Pura ●●● Tribu: Hijos de Gaia Pure Breed 3",
        "Breed: Lupus\nTribe: Hijos de Gaia\nTribe Lore 3",
        "Raza;Lupus\nRaza Pura;3\nTribu;Hijos de Gaia",
        "Breed: Lupus\nTribe: Hijos de Gaia\nBreed Gifts - Keen Nose\nTribe Gifts - Calm",
        "Breed: Lupus\nTribe: Hijos de Gaia\nTribe Gifts\nCalm\nBreed matters to her",
    ],
)
def test_breed_and_tribe(text):
    sheet = read(text).sheet
    assert (sheet["breed"], sheet["tribe"]) == ("lupus", "Hijos de Gaia")


@pytest.mark.parametrize("text", ["Dones: Garra. Rabia 6", "Rabia 6. Dones: Garra"])
def test_a_list_of_powers_ends_with_its_sentence(text):
    assert understood(read(text)) == ["Rage 6", "Garra (Gift)"]


@pytest.mark.parametrize("below", ["Trasfondos", "ATRIBUTOS", "Manada: Grises", "Danza 2"])
def test_an_empty_field_does_not_take_the_next_label(below):
    assert read(f"Fuerza 2\nTribu:\n{below}").sheet["tribe"] is None


def test_one_breed_in_two_languages_is_no_conflict_and_two_breeds_are():
    assert read("Raza: homínida\nBreed: Homid").sheet["breed"] == "homid"
    assert understood(read("Fuerza 2\nRaza: metis\nRaza: lupus")) == ["Strength 2"]


@pytest.mark.parametrize(
    "fetish",
    [
        *("Cuchillo, Gnosis 5", "Cuchillo (Gnosis 5)", "Cuchillo - Gnosis 5", "Cuchillo;Gnosis;5"),
        *("Cuchillo nivel 2 Gnosis 5", "Fetiches: Cuchillo, Gnosis 5; Tambor, Gnosis 6"),
        *("Cuchillo, nivel 2, Gnosis 5", "Fetiche: Cuchillo. Gnosis 5", "Cuchillo 2, Gnosis 5"),
        *("Objeto: Cuchillo   Nivel: 2   Gnosis: 5", "Fetiches\nCuchillo\nGnosis 5"),
        *("Fetiche: Cuchillo\nNivel 2\nGnosis 5", "Fetiche;Nivel;Gnosis\nCuchillo;2;5"),
    ],
)
def test_a_fetishs_gnosis_is_not_the_characters(fetish):
    assert read(f"Fuerza 2\n{fetish}").sheet["traits"]["gnosis"] == 0
    assert read(f"Fuerza 2\n{fetish}\nGnosis 3").sheet["traits"]["gnosis"] == 3


@pytest.mark.parametrize(
    "text",
    [
        *("Gloria 2, Gnosis 5", "Fetiche 2, Gnosis 5", "Fetiche 2\nGnosis 5"),
        *("Ventajas;Gnosis;5", "Ilune, Rabia 2, Gnosis 5", "Concepto: cazadora   Gnosis 5"),
    ],
)
def test_the_characters_gnosis_among_other_things(text):
    assert "Gnosis 5" in understood(read(text))


def test_a_table_of_weapons_does_not_wound_their_owner():
    found = read("Fuerza;7\nArma;Daño\nRifle;3", "cthulhutech")
    assert (understood(found), list(omitted(found))) == (["Strength 7"], ["Rifle; 3"])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Campaña de otoño;;\nRasgo;Valor\nFuerza;3\nVoluntad;5", None),
        ("Campaña de otoño\n\nNombre,Fuerza,Voluntad\nIlune,3,5", "Ilune"),
        ("Campaña de otoño\nFuerza,Voluntad\n3,5", None),
        ("Ficha de Ilune;\nRasgo;Valor\nFuerza;3\nVoluntad;5", "Ilune"),
        ("Datos,Cuerpo,Espíritu\nNombre,Fuerza,Voluntad\nIlune,3,5", "Ilune"),
        ("Cuerpo,Espíritu\nFuerza,Voluntad\n3,5", None),
        ("Nombre,Cuerpo,Voluntad\n,Fuerza,Permanente\nIlune,3,5", "Ilune"),
        ("Qué,Cuánto\nRasgo,Valor\nFuerza,3\nVoluntad,5", None),
        ("Hombre Lobo: El Apocalipsis\nFuerza 3\nVoluntad 5", None),
        ("Hoja de personaje de Hombre Lobo\nFuerza 3\nVoluntad 5", None),
        ("Mi personaje\nFuerza 3\nVoluntad 5", None),
        ("Ilune's character sheet\nFuerza 3\nVoluntad 5", "Ilune"),
        ("Ilune, la Gris\nFuerza 3, Voluntad 5", "Ilune, la Gris"),
        ("Ilune\nFuerza 3, Voluntad 5", "Ilune"),
        ("# Ilune\n| Rasgo | Valor |\n|-|-|\n| Fuerza | 3 |\n| Voluntad | 5 |", "Ilune"),
    ],
)
def test_a_title_or_a_header_is_no_name(text, name):
    found = read(text)
    assert (found.name, omitted(found)) == (name, {})
    assert understood(found) == ["Strength 3", "Willpower 5"]


def test_names_with_quotation_marks_reach_the_sheet():
    table = Table("werewolf", "Ana")
    table.say("Marta", '/npc "Joe ""Zurdo"", hijo":')
    text = 'Tribu: Los "Grises" «del» “norte”\nArma: El "Juez", Armas de Fuego, daño 4'
    found = import_at(table, "Marta", 'Joe "Zurdo", hijo', text)
    assert found.sheet["tribe"] == 'Los "Grises" «del» “norte”'
    assert understood(found)[-1].startswith('Weapon El "Juez":')
