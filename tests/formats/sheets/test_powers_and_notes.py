"""What a sheet holds besides its traits, in and out."""

import pytest

from tests.formats.sheets.reading import import_at, omitted, read, understood
from tests.formats.sheets.test_json import actor
from tests.support.tabletop import Table
from tirada.formats.sheets import export
from tirada.language import Refusal
from tirada.table.cards.requests import Requests
from tirada.table.characters.notes import LONGEST_NOTES, Notes
from tirada.table.engine.dispatch import Line, decide


def exported(table):
    return export(table.view_of("Marta"), table.character("Ana"))


def powers(found):
    return [
        (it["name"], it["kind"], it["level"], it["costs"], it["roll"], it["description"])
        for it in found.sheet["power_details"]
    ]


def item(kind, name, **system):
    return {"type": kind, "name": name, "system": system}


def test_a_foundry_actor_comes_in_whole():
    roll = {"dice1": "wits", "dice2": "primalurge", "difficulty": "7", "spendgnosis": True}
    owned = [
        item(
            "Power",
            "Bruma",
            type="wod.types.gift",
            level="2",
            description="<p>A &amp; B</p>",
            **roll,
        ),
        item("Power", "Vado", type="wod.types.rite", level="1", dice1="kenning"),
        item("Fetish", "Tambor", type="wod.types.fetish", level="3", gnosis=5),
        item("Feature", "Cojera", type="wod.types.flaw", level=2),
        item("Feature", "Pure Breed", type="wod.types.background", level="3"),
        item("Feature", "Barca", type="wod.types.background", value=1),
        item("Armor", "Peto", soak={"bashing": 2, "lethal": 2, "aggravated": 2}, dexpenalty=-1),
    ]
    renown = {"glory": {"permanent": 2, "temporary": 4}, "rank": 1}
    found = read(actor(owned, renown=renown, concept="Guía", notes="<p>Zurda</p><p>/xp 9</p>"))
    assert omitted(found) == {}
    assert powers(found) == [
        ("Bruma", "gift", 2, {"gnosis": 1}, "Wits + Primal Urge dif 7", "A & B"),
        ("Vado", "rite", 1, {}, "", "roll kenning"),
        ("Tambor", "fetish", 3, {}, "Gnosis dif 5", ""),
        ("Cojera", "flaw", 2, {}, "", ""),
    ]
    sheet = found.sheet
    assert (sheet["renown"]["glory"], sheet["temporary_renown"]["glory"], sheet["rank"]) == (
        2,
        4,
        1,
    )
    assert sheet["armour"] == [
        {"name": "Peto", "soak": 2, "penalty": 1, "worn": True, "against": {}}
    ]
    assert sheet["traits"]["pure_breed"] == 3
    assert sheet["notes"] == "Background: Barca 1\nConcept: Guía\nZurda\n/xp 9"


def test_a_written_sheet_comes_in_whole():
    found = read(
        "Fuerza 3\nGloria 2\nAliados 2\nDones: Bruma (2), Rocío, Rabia 1\nGnosis 4\n"
        "Ritos\n- Vado (nivel 1): abre un paso, si hay luna\nFetiches: Tambor, nivel 3, Gnosis 5\n"
        "Méritos\nOído fino ●●\nSijilo 2\nArmadura: Peto, absorción 2, estorbo 1\n"
        "Notas\nZurda, y terca; mucho.\nDebe 3 favores\nVoluntad 5"
    )
    assert list(omitted(found)) == ["Sijilo 2"]
    assert powers(found) == [
        ("Bruma", "gift", 2, {}, "", ""),
        ("Rocío", "gift", 0, {"rage": 1}, "", ""),
        ("Vado", "rite", 1, {}, "", "abre un paso, si hay luna"),
        ("Tambor", "fetish", 3, {}, "Gnosis dif 5", ""),
        ("Oído fino", "merit", 2, {}, "", ""),
    ]
    traits = found.sheet["traits"]
    assert [traits[key] for key in ("glory", "allies", "gnosis", "rage", "willpower")] == [
        2,
        2,
        4,
        0,
        5,
    ]
    assert found.sheet["notes"] == "Zurda, y terca; mucho.\nDebe 3 favores"
    assert found.sheet["armour"][0]["soak"] == 2


@pytest.mark.parametrize(
    "text",
    [
        "Fuerza;3\nDon;Nivel;Coste\nBruma;2;1 Gnosis\nVoluntad;4",
        "| Dones | Coste | Nivel |\n|---|---|---|\n| Bruma | 1 Gnosis | ●● |\nVoluntad 4",
        "Fuerza;Voluntad;Dones\n3;4;Bruma (nivel 2, 1 Gnosis)",
    ],
)
def test_powers_in_a_table(text):
    found = read(text)
    assert powers(found) == [("Bruma", "gift", 2, {"gnosis": 1}, "", "")]
    assert (found.sheet["traits"]["willpower"], omitted(found)) == (4, {})


def test_spells_assets_and_drawbacks():
    text = "Agility 7\nSpells: Salt line, cost 2 Orgone\nAssets: Steady (2)\nDrawbacks\nDeaf -3"
    assert [each[:4] for each in powers(read(text, "cthulhutech"))] == [
        ("Salt line", "spell", 0, {"orgone": 2}),
        ("Steady", "asset", 2, {}),
        ("Deaf", "drawback", 3, {}),
    ]


def test_a_name_finds_the_librarys_power_and_spoils_nothing_on_the_sheet():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/don biblioteca: Bruma, efecto +1 Fuerza")
    table.say("Ana", "/don Rocío, efecto +2 Fuerza\n/notas Zurda")
    text = "Dones: Bruma (1), Rocío (3)\nNotas: Terca"
    found = import_at(table, "Ana", "Ana", text)
    effects = [each["effects"] for each in found.sheet["power_details"]]
    assert (effects, found.sheet["notes"]) == ([["+2 Strength"], ["+1 Strength"]], "Zurda\nTerca")
    assert import_at(table, "Ana", "Ana", text).message == ""


def test_a_full_sheet_imports_back_equal_in_one_step():
    table, other = Table("werewolf", "Ana"), Table("werewolf", "Ana")
    terms = 'coste 1 Rabia, tirada Astucia dif 7, efecto daño éxitos agravado, efecto "a, ""b""",'
    terms += ' efecto ignora heridas, dura 2 turnos, refleja, origen "Fianna", descripción '
    for n in range(55):
        table.say("Marta", f'/don Ana: "Bruma {n}", {terms}{"x, nivel 2 " * 50}')
    table.say("Marta", "/armadura Ana: Peto, absorción 2, guardada\n/notas Ana: Una\n\n/xp Ana: 9")
    table.say("Marta", "/ficha Ana: Gloria 2, Honor temporal 3, Rango 1, Mentor 2")
    assert import_at(other, "Marta", "Ana", exported(table)).omissions == ()
    assert exported(other) == exported(table)


def test_an_approved_sheet_gains_nothing_for_free_and_asks_for_nothing():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/don Ana: Rocío, nivel 1\n/aprobar Ana: ficha\n/xp Ana: 50")
    assert import_at(table, "Ana", "Ana", exported(table)).omissions == ()
    found = import_at(
        table, "Ana", "Ana", "Fuerza 4\nGloria 3\nMentor 2\nDones: Bruma\nNotas: Zurda"
    )
    assert understood(found) == ["Notes: Zurda"]
    assert "bought with experience" in omitted(found)["Bruma"]
    assert not table.state.all(Requests)


@pytest.mark.parametrize("text", ["Hola", "/tiro 1d6", "/notes x\n" + "y" * LONGEST_NOTES])
def test_a_long_message_holds_only_a_sheet(text):
    table = Table("werewolf", "Ana")
    with pytest.raises(Refusal):
        decide(table.state, Line(table.member("Ana").id, text, is_import=True), table.sources)


def test_notes_are_for_those_who_read_the_sheet_and_go_with_it():
    table = Table("cthulhutech", "Ana", "Kerr")
    table.say("Ana", "/notas Zurda")
    assert [len(table.view_of(each).all(Notes)) for each in ("Marta", "Ana", "Kerr")] == [1, 1, 0]
    table.say("Marta", "/retirar Ana")
    assert not table.state.all(Notes)


@pytest.mark.parametrize(
    "text",
    [
        "Raza: Lupus\nTrasfondos: Aliados 2, Raza Pura (3)\n"
        "Renombre: Gloria 2, Honor 1 (temporal 4)\n"
        "Rango: Fostern\nDones de nivel 1: Bruma, Rocío\nDones de nivel 2: Vado\n"
        "Rabia 5 (actual 3)",
        "Breed Lupus\nBackgrounds\nAllies ●●\nPure Breed 3\nRenown: Glory 2, Honour 1 (4 temp)\n"
        "Rank 2 (Fostern)\nLevel 1 Gifts\nBruma\nRocío\nGifts\n(2) Vado\nRage 5 (3 current)",
    ],
)
def test_backgrounds_renown_rank_and_gifts_by_level(text):
    found = read(text)
    sheet, traits = found.sheet, found.sheet["traits"]
    assert found.omissions == ()
    assert [traits[key] for key in ("allies", "pure_breed", "glory", "honor")] == [2, 3, 2, 1]
    assert (sheet["breed"], sheet["rank"], sheet["rage"]) == ("lupus", 2, 3)
    assert sheet["temporary_renown"]["honor"] == 4
    levels = {each["name"]: each["level"] for each in sheet["power_details"]}
    assert levels == {"Bruma": 1, "Rocío": 1, "Vado": 2}


def test_renown_with_a_slash_is_not_guessed():
    assert [each.source for each in read("Fuerza 2\nGloria 2/5").omissions] == ["Gloria 2/5"]
