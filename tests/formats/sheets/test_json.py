"""Tirada's own format, and Foundry's actors."""

import json

import pytest

from tests.formats.sheets.reading import import_at, omitted, read, understood
from tests.support.tabletop import Table
from tirada.formats.sheets import export
from tirada.language import Language, Refusal
from tirada.table.characters.skills import Skill
from tirada.table.secrecy import gate

GAROU = (
    "/skill Danza ritual",
    "/sheet Ana: Strength 4, Brawl 3, Danza ritual 2, Rage 3, Current Rage 6, Willpower 5",
    '/sheet Ana: Current Willpower 2, Breed metis, Auspice Ahroun, Tribe «Los "Grises", del norte»',
    "/sheet Ana: Form hispo, Soak bashing + aggravated, Specialty Brawl: garras, xp 7",
    "/sheet Ana: Lethal damage 2, Aggravated damage 1",
    "/weapon Ana: Daga, Melee, dif 4, damage Strength - 1, aggravated, silver",
    "/weapon Ana: Subfusil, Firearms, damage 4, automatic",
)
PERSON = (
    "/skill Xenología: Intellect",
    "/sheet Ana: Agility 8, Marksman 3, Xenología 2, Specialty Marksman 2, Vitality 10, Giant",
    "/sheet Ana: Trauma armour 2, Size small, Drama 4, xp 9, Damage 6",
    "/weapon Ana: Rifle, Marksman, damage 2, hybrid, ranges 10/20/40/80",
)
MECHA = (
    "/mech Ana: Integrity 14, Initiative -2, Scale 250, Damage control 2, Size large, Damage 3",
    "/weapon Ana: Cañón, Support Weapons, damage -1, trauma, code moderate",
    "/system Ana: Radar, Sensors 2, Control -1, code light",
    "/system Ana: Bocina",
)


def table_with(game, lines):
    table = Table(game, *(() if lines[0].startswith("/mech") else ("Ana",)))
    for line in lines:
        table.say("Marta", line)
    return table


def exported(table):
    return export(table.view_of("Marta"), table.character("Ana"))


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    ("game", "lines", "blank"),
    [
        ("werewolf", GAROU, "/ooc Hi"),
        ("cthulhutech", PERSON, "/ooc Hi"),
        ("cthulhutech", MECHA, "/mech Ana"),
    ],
)
def test_a_sheet_arrives_whole_at_another_table(game, lines, blank, language):
    first, second = table_with(game, lines), table_with(game, [blank])
    found = import_at(second, "Marta", "Ana", exported(first), language)
    assert omitted(found) == {}
    assert exported(second) == exported(first) == found.sheet
    assert second.sheet("Ana") == first.sheet("Ana")
    assert import_at(second, "Marta", "Ana", exported(first)).message == ""


def test_a_player_is_told_what_only_the_gm_sets():
    table = Table("cthulhutech", "Ana")
    found = import_at(table, "Ana", "Ana", exported(table_with("cthulhutech", PERSON)))
    assert set(omitted(found)) == {
        *("skills.xenologia: Xenología", "traits.xenologia: 2", "drama: 4", "xp: 9", "damage: 6")
    }
    assert omitted(found)["xp: 9"] == "Only the GM sets Experience."
    sheet = table.sheet("Ana")
    assert (sheet["traits"]["agility"], sheet["xp"], sheet["damage"]) == (8, 0, 0)


def test_a_players_own_export_comes_back_with_nothing_left_out():
    table = table_with("werewolf", GAROU)
    found = import_at(table, "Ana", "Ana", exported(table))
    assert (omitted(found), found.message) == ({}, "")


def test_one_undo_takes_an_import_back():
    table = table_with("werewolf", GAROU[:1])
    before = exported(table)
    import_at(table, "Marta", "Ana", exported(table_with("werewolf", GAROU)))
    table.say("Marta", "/undo")
    assert exported(table) == before


def test_locks_and_owners_hold():
    table = Table("werewolf", "Ana", "Kerr")
    with pytest.raises(Refusal, match=r"not yours|do not|Only"):
        import_at(table, "Kerr", "Ana", "Fuerza 3")
    table.say("Marta", "/lock Ana")
    with pytest.raises(Refusal, match="locked"):
        import_at(table, "Ana", "Ana", "Fuerza 3")


def test_wounds_of_another_kind_replace_the_old():
    table = table_with("werewolf", ["/sheet Ana: Aggravated damage 6"])
    import_at(table, "Marta", "Ana", {"traits": {}, "wounds": {"bashing": 5, "aggravated": 0}})
    assert table.sheet("Ana")["wounds"] == {"bashing": 5, "lethal": 0, "aggravated": 0}


def test_more_gear_than_a_message_holds_comes_in_at_once():
    gear = [f"/weapon Ana: Gun {n}, Marksman" for n in range(30)]
    gear += [f"/system Ana: Part {n}" for n in range(30)]
    document = exported(table_with("cthulhutech", ["/mech Ana", *gear]))
    table = table_with("cthulhutech", ["/mech Ana"])
    assert import_at(table, "Marta", "Ana", document).omissions == ()
    assert exported(table) == document


def test_a_files_text_never_becomes_a_command():
    table = Table("werewolf", "Ana")
    tribe = 'x", xp 50\n/xp Ana: 9'
    weapon = {"name": "Axe\n/xp Ana: 9", "ability": "melee", "dice": 1}
    document = {"traits": {"wits": "2, xp 50"}, "tribe": tribe, "weapons": [weapon]}
    found = import_at(table, "Marta", "Ana", document)
    assert (table.sheet("Ana")["tribe"], table.sheet("Ana")["xp"]) == ('x", xp 50 /xp Ana: 9', 0)
    assert len(found.omissions) == 1
    assert [each["name"] for each in found.sheet["weapons"]] == ["Axe /xp Ana: 9"]


@pytest.mark.parametrize("wrapped", ["```json\n{}\n```\n", "// Mi ficha\n{}", "[{}]"])
def test_json_as_it_is_pasted(wrapped):
    document = exported(table_with("werewolf", GAROU))
    assert read(wrapped.format(json.dumps(document, indent=2))).sheet == read(document).sheet


def test_odd_fields_are_listed_one_by_one():
    found = read(
        '{"traits": {"strength": "3", "wits": 2.5, "brawl": true, "law": 1, "law": 2, "luck": 1},'
        ' "weapons": [7], "wounds": [], "rage": 4, "dead": true, "portrait": "a.png"}'
    )
    assert understood(found) == ["Strength 3"]
    assert list(omitted(found)) == [
        *("traits.wits: 2.5", "traits.brawl: True", "traits.law", "traits.luck: 1", "weapons: 7"),
        *("wounds", "rage: 4", "dead", "portrait: a.png"),
    ]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"traits":\n{"strength": 3,}}', "line 2"),
        ("[" * 100_000, "neither"),
        ({"hp": 3}, "neither"),
        ({"format": "tirada-sheet", "version": 2}, "another version"),
        ({"format": "tirada-sheet", "game": "cthulhutech"}, "not for Werewolf"),
    ],
    ids=["malformed", "deep", "foreign", "newer", "other game"],
)
def test_whole_files_that_are_refused(content, reason):
    with pytest.raises(Refusal, match=reason):
        read(content)


ABILITIES = {"primalurge": {"value": "2", "speciality": "caza"}, "kenning": {"value": 0}}
POOLS = {"rage": {"permanent": "4", "temporary": 6}, "glamour": {"permanent": 0}}
LINEAGE = {"breed": "wod.bio.breedname.metis", "tribe": "Fianna"}


def actor(items=(), **system):
    attributes = {
        "strength": {"value": 3, "total": 7},
        "composure": {"value": 1, "isvisible": False},
    }
    health = {"damage": {"bashing": "1", "lethal": 2, "aggravated": 0, "woundlevel": "x"}}
    system = {"attributes": attributes, "health": health, **system}
    return {"name": "Ilune", "system": system, "items": list(items)}


def items(kind, slots):
    return [{"type": kind, "name": "?", "system": {"id": id, **it}} for id, it in slots.items()]


@pytest.mark.parametrize(
    "document",
    [
        actor(abilities={"talent": ABILITIES}, advantages=POOLS, **LINEAGE),
        actor(abilities=ABILITIES, advantages=POOLS, **LINEAGE),
        actor(
            items("Ability", ABILITIES) + items("Advantage", POOLS),
            bio={"splatfields": {key: {"value": it} for key, it in LINEAGE.items()}},
        ),
    ],
    ids=["grouped", "flat", "items"],
)
def test_foundrys_layouts(document):
    found = read(document)
    assert (found.name, omitted(found), found.sheet["damage"]) == ("Ilune", {}, 3)
    assert understood(found) == [
        *("Strength 3", "Primal Urge 2", "Rage 4", "Current Rage 6", "Breed metis", "Tribe Fianna"),
        *("Bashing damage 1", "Lethal damage 2", "Aggravated damage 0"),
        "Specialty Primal Urge caza",
    ]


def test_foundrys_items():
    axe = {
        "attack": {"attribute": "dexterity", "ability": "melee", "accuracy": 0},
        "damage": {"attribute": "strength", "bonus": "3", "type": "lethal"},
        "difficulty": 7,
    }
    owned = [
        {"type": "Melee Weapon", "name": "Hacha (vieja)", "system": axe},
        {"type": "Melee Weapon", "name": "Zarpa", "system": {**axe, "attack": {"attribute": "x"}}},
        {"type": "Power", "name": "Paso de niebla"},
    ]
    found = read(actor(owned, abilities={"kenning": {"value": 2}, "brawl": {"value": None}}))
    assert understood(found)[-2] == "Weapon Hacha (vieja): Melee, dif 7, damage Strength +3, lethal"
    assert list(omitted(found)) == [*("Kenning: 2", "Brawl", "Weapon: Zarpa")]
    with pytest.raises(Refusal, match="for this game"):
        read(json.dumps(actor()), "cthulhutech")


def test_what_is_left_out_of_an_actor_is_listed_in_the_readers_words():
    gift = {"type": "Power", "name": "Paso de niebla", "system": {"type": "wod.types.gift"}}
    table = Table("werewolf", "Ana")
    table.say("Marta", "/aprobar Ana: ficha")
    renown = {"glory": {"permanent": 2, "temporary": 4}, "rank": 1}
    document = actor([gift], renown=renown)
    found = import_at(table, "Ana", "Ana", document, Language.SPANISH)
    sources = {each.source for each in found.omissions}
    assert sources >= {"Gloria: 2", "Gloria temporal: 4", "Rango: 1", "Don: Paso de niebla"}


@pytest.mark.parametrize(("game", "lines"), [("werewolf", GAROU), ("cthulhutech", PERSON)])
def test_skills_that_come_with_one_of_the_gms_characters_stay_secret(game, lines):
    data = json.dumps(exported(table_with(game, lines)))
    table = Table(game, "Bruno")
    table.say("Marta", "/pnj Ana: oculto")

    import_at(table, "Marta", "Ana", data)

    assert len(table.view_of("Marta").all(Skill)) == 1
    assert not table.view_of("Bruno").all(Skill)
    seen = (gate.post_for(table.state, table.member("Bruno"), it) for it in table.posts.values())
    assert "skill_added" not in str(list(seen))
