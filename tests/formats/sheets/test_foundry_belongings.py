"""Nothing that a Foundry actor owns is lost, and neither is a pack."""

import json

import pytest

from tests.formats.sheets.reading import import_at, omitted, read, understood
from tests.formats.sheets.test_json import actor
from tests.support.tabletop import Table
from tirada.formats.sheets import export


def weapon(name, bonus, difficulty, harm="aggravated", accuracy=0, **more):
    system = {
        "attack": {"attribute": "dexterity", "ability": "brawl", "accuracy": accuracy},
        "damage": {"attribute": "strength", "bonus": bonus, "type": harm},
        "difficulty": difficulty,
        "isnatural": True,
    }
    return {"type": "Melee Weapon", "name": name, "system": system | more}


def bonus(kind, value, trait="", **more):
    return {"type": kind, "value": value, "settingtype": trait, **more}


def test_what_the_game_gives_is_recognised_and_the_rest_comes_in():
    found = read(
        actor(
            [
                weapon("Bite", 1, "5"),
                weapon("Patada", 1, 7, "bashing"),
                weapon("Claw", 2, 6),
                weapon("Honda", 0, 6, "lethal", 1, isnatural=False, range="20", clip={"max": 9}),
            ]
        )
    )
    assert omitted(found) == {}
    assert "Bite: the game gives it already (bite)" in understood(found)
    assert [
        (each["name"], each["natural"], each["accuracy"], each["range"])
        for each in found.sheet["weapons"]
    ] == [("Claw", True, 0, 0), ("Honda", False, 1, 20)]
    assert found.sheet["notes"] == "Honda (clip: 9)"
    assert read(found.sheet).sheet == found.sheet


def test_what_the_game_gives_follows_the_house_rules():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/regla daño de las armas naturales garras 2")
    found = import_at(table, "Marta", "Ana", actor([weapon("Claw", 2, 6), weapon("Bite", 2, 5)]))
    assert [each["name"] for each in found.sheet["weapons"]] == ["Bite"]


@pytest.mark.parametrize("difficulty", [7, "7", 7.0])
def test_bonuses_become_effects_or_notes(difficulty):
    gift = {"type": "wod.types.gift", "dice1": "wits", "bonus": 1, "difficulty": difficulty}
    gift["bonuslist"] = [
        bonus("attribute_diff", -1, "charisma"),
        bonus("ability_buff", "2", "wod.abilities.stealth"),
        bonus("movement_buff", 2, name="Zancada"),
    ]
    owned = [
        {"type": "Power", "name": "Bruma", "system": gift},
        {"_id": "m", "type": "Feature", "name": "Recia", "system": {"type": "wod.types.merit"}},
        {"type": "Bonus", "name": "a", "system": bonus("soak_buff", 1, parentid="m")},
        {"type": "Bonus", "name": "b", "system": bonus("attribute_buff", 4, parentid="crinos")},
    ]
    sheet = read(actor(owned)).sheet
    assert [(it["roll"], it["effects"], it["duration"]) for it in sheet["power_details"]] == [
        ("Wits +1 dif 7", ["−1 dif to Charisma", "+2 dice to Stealth"], "scene"),
        ("", ["+1 die to soak"], "always"),
    ]
    assert sheet["notes"] == "Bruma (Zancada: 2)"


def test_armour_health_money_and_states():
    coat = {"soak": {"bashing": 2, "lethal": 1}, "forms": {"hashomid": True, "haslupus": False}}
    found = read(
        actor(
            [{"type": "Armor", "name": "Abrigo", "system": coat}],
            traits={"health": {"totalhealthlevels": {"max": 8}}},
            gear={"money": {"carried": 30}},
            conditions={"isfrenzy": True},
        )
    )
    [piece] = found.sheet["armour"]
    assert (piece["soak"], piece["against"]) == (2, {"lethal": 1, "aggravated": 0})
    assert found.sheet["health_levels"] == 8
    assert found.sheet["notes"] == "Money carried: 30\nAbrigo (worn in Homid)"
    assert list(omitted(found)) == ["Frenzy"]
    assert read(found.sheet).sheet == found.sheet


def test_a_pack_is_exported_and_changes_nobody_elses_rolls_when_imported():
    table, other = Table("werewolf", "Ana", "Bruno"), Table("werewolf", "Ana")
    table.say("Marta", "/pnj Topo: oculto")
    table.say("Marta", "/manada Vado: miembros Ana, Bruno y Topo, tótem Urraca, +2 dados a Alerta")
    document = export(table.view_of("Ana"), table.character("Ana"))
    assert document["pack"]["members"] == ["Ana", "Bruno"]
    assert document["pack"]["effects"] == ["+2 dice to Alertness"]

    again = import_at(table, "Ana", "Ana", json.dumps(document))
    assert (again.omissions, again.message) == ((), "")
    elsewhere = import_at(other, "Ana", "Ana", json.dumps(document))
    assert (list(omitted(elsewhere)), elsewhere.sheet["pack"]) == (["Pack: Vado"], None)
    assert all(each in elsewhere.sheet["notes"] for each in ("Vado", "Urraca", "Alertness"))
