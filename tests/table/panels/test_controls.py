"""Each option that can be typed has a control, which does what the typed one does."""

import pytest

from tests.support import taps
from tests.support.tabletop import Table, labels, shown
from tirada.language import Language, say
from tirada.table.model.layout import Buttons, Form, Group, Input, Prominence
from tirada.table.panels import builder, gm, status
from tirada.table.panels.fights import order

GAROU = "/ficha Raza homínido, Destreza 3, Pelea 2, Esquivar 2, Rabia 2, Voluntad 3"
RIFLE = "/arma Ana: Rifle, Puntería, daño 1, alcances 10/30/100/300"


def fight(game, *lines, first="Ana"):
    table = Table(game, "Ana")
    for line in lines:
        table.say("Ana", line)
    table.say("Marta", f"/pnj Matón: Pelea 2\n/combate Ana contra Matón\n/turnos ahora {first}")
    return table


def form_in(blocks, submit):
    forms = (each for each in taps.flatten(blocks) if isinstance(each, Form))
    return next((each for each in forms if labels(each.submit) == [submit]), None)


def offered(form, prominence=None):
    return labels(*(f.label for f in form.fields if prominence in (None, f.prominence)))


def filled(form, **given):
    """Its line. Fields go by their English labels, with `_` for a space, and so do choices."""
    line = form.command
    for field in form.fields:
        value = given.pop(labels(field.label)[0].lower().replace(" ", "_"), None)
        choices = {
            labels(each.label)[0]: say(each.value, Language.ENGLISH) for each in field.choices
        }
        if field.input is Input.CHOICE:
            value = choices[value] if value else field.value or next(iter(choices.values()))
        line += field.pattern.replace("{}", str(value)) if value else ""
    assert not given, f"it has no such field: {offered(form)}"
    return line


def attack_form(table):
    return form_in(order.tracker(table.view_of("Ana")), "Attack")


def defence_form(table, member="Ana"):
    return form_in(status.status(table.view_of(member)).prompt, "Defend")


def roll_form(table):
    return builder.builder(table.view_of("Ana"), table.character("Ana").id)[0]


def first_roll(table, line, member="Ana"):
    return table.say(member, line).rolls(table.member("Marta"))[0]


def parts(parts):
    return {labels(part.label)[0]: part.value for part in parts}


def actions_used(table):
    return "0 of 1 left" in taps.in_words(order.order_of_play(table.view_of("Ana")))


def test_only_a_crinos_is_offered_running_on_all_fours():
    def lines():
        blocks = taps.flatten(order.tracker(table.view_of("Ana")))
        buttons = (each for row in blocks if isinstance(row, Buttons) for each in row.buttons)
        return [each.command for each in buttons if labels(each.label) == ["Run on all fours"]]

    table = fight("werewolf", GAROU)
    assert lines() == []
    table.say("Ana", "/forma crinos rabia")
    [line] = lines()
    assert "up to 34 m" in shown(table.say("Ana", line), table.member("Ana"))


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_a_hidden_enemy_leaves_no_ally_one_tap_away_and_the_gm_can_show_it(game):
    def unfolded(member):
        tracker = order.tracker(table.view_of(member))
        return [block for each in tracker if isinstance(each, Group) for block in each.blocks]

    def shows():
        rows = (each for each in unfolded("Marta") if isinstance(each, Buttons) and each.label)
        return [it.buttons[0].command for it in rows if labels(it.label) == ["Hidden from players"]]

    table = Table(game, "Ana", "Bruno")
    table.say("Marta", "/pnj Sombra: oculto\n/combate Ana, Bruno contra Sombra\n/turnos ahora Ana")
    assert "No enemy is in sight" in taps.in_words(unfolded("Ana"))
    assert attack_form(table) not in unfolded("Ana")
    assert '"Bruno"' in filled(attack_form(table))
    assert "/show" in str(table.attempt("Marta", "/revelar Sombra").refusal)

    [line] = shows()
    table.say("Marta", line)

    assert attack_form(table) in unfolded("Ana")
    assert ('"Sombra"' in filled(attack_form(table)), shows()) == (True, [])


def test_drama_is_not_offered_to_one_who_must_keep_silent():
    def offered_to():
        return [name for name in ("Ana", "Bruno") if status.offers(table.view_of(name))]

    table = Table("cthulhutech", "Ana", "Bruno")
    table.say("Ana", "/tirar 3d10+5 dif 99")
    assert offered_to() == ["Ana", "Bruno"]
    table.say("Marta", "--- (Ana)")
    assert offered_to() == ["Ana"]
    table.say("Marta", "---")
    assert offered_to() == ["Ana", "Bruno"]


def test_a_shot_takes_a_distance_and_a_modifier():
    table = fight("cthulhutech", RIFLE)
    form = attack_form(table)
    assert offered(form, Prominence.RARE) == ["Distance in metres", "Modifier", "Extra damage dice"]
    both = table.attempt("Ana", filled(form, range="short", distance_in_metres=80))
    assert both.refusal.phrase.key == "ct.weapon.two_ranges"
    bonuses = parts(first_roll(table, filled(form, distance_in_metres=80, modifier=-3)).parts)
    assert (bonuses["Range"], bonuses["Modifier"]) == (-2, -3)


@pytest.mark.parametrize(
    ("weapon", "fields"),
    [("Daga, Lucha armada", set()), ("Pistola, Puntería", {"Range"})],
)
def test_a_range_is_offered_only_as_a_weapon_can_take_it(weapon, fields):
    form = attack_form(fight("cthulhutech", f"/arma Ana: {weapon}"))
    assert {"Range", "Distance in metres"} & set(offered(form)) == fields


def test_a_werewolf_attack_takes_a_modifier_and_a_difficulty():
    table = fight("werewolf", GAROU)
    form = attack_form(table)
    assert offered(form, Prominence.RARE) == [
        "Modifier",
        "Difficulty",
        "With called shot",
        "Extra damage dice",
    ]
    roll = first_roll(table, filled(form, modifier=-2, difficulty="Difficult (8)", willpower=True))
    assert (len(roll.hand), roll.difficulty, table.sheet("Ana")["willpower"]) == (3, 8, 2)


def test_a_defence_takes_drama_before_the_roll():
    table = fight("cthulhutech", "/ficha Pelea 2", first="Matón")
    table.say("Marta", "/como Matón: /atacar Ana")
    played = table.say("Ana", filled(defence_form(table), drama="2", modifier=1))
    defence = played.rolls(table.member("Marta"))[1]
    assert parts(defence.pool) == {"Fighting": 2, "Drama": 2}
    assert (parts(defence.parts)["Modifier"], table.sheet("Ana")["drama"]) == (1, 8)


def test_a_dodge_takes_willpower():
    table = fight("werewolf", GAROU, first="Matón")
    table.say("Marta", "/como Matón: /atacar Ana")
    played = table.say("Ana", filled(defence_form(table), willpower=True, modifier=-1))
    dodge = played.rolls(table.member("Marta"))[1]
    assert (len(dodge.hand), table.sheet("Ana")["willpower"]) == (4, 2)


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_a_defence_is_offered_only_to_those_who_may_answer_and_no_roll_redraws_it(game):
    table = fight(game, first="Matón")
    table.seat("Bruno", table.member("Ana").role)
    assert defence_form(table) is None
    table.say("Marta", "/como Matón: /atacar Ana")
    assert defence_form(table) and defence_form(table, "Marta")
    assert defence_form(table, "Bruno") is None
    view = table.view_of("Ana")
    status.status(view)
    assert "last_roll" not in view.consulted


@pytest.mark.parametrize("uses", [False, True])
@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_an_asked_roll_can_use_an_action(game, uses):
    table = fight(game)
    table.say("Marta", "/pedir Ana: Fuerza")
    [blocks] = status.offers(table.view_of("Ana")).values()
    table.say("Ana", filled(form_in(blocks, "Roll"), uses_an_action=uses))
    assert actions_used(table) is uses


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_the_builder_offers_an_action_in_a_fight_and_nothing_that_a_fight_refuses(game):
    table = fight(game)
    assert {"Uses an action", "Automatic", "Time"} & set(offered(roll_form(table))) == {
        "Uses an action"
    }
    table.say("Marta", "/combate fin")
    assert {"Uses an action", "Automatic"} & set(offered(roll_form(table))) == {"Automatic"}


@pytest.mark.parametrize(
    "given",
    [
        {"successes_needed": 20},
        {"lead_needed": 20, "contest_against": "Matón", "the_other_side_rolls": "3"},
    ],
)
def test_the_builder_opens_an_extended_action(given):
    table = Table("werewolf", "Ana")
    table.say("Marta", "/pnj Matón")
    line = filled(roll_form(table), traits_or_number_of_dice="5", what_for="Trepar", **given)
    table.say("Ana", line)
    [bar] = order.task_bars(table.view_of("Ana"))
    assert ("Trepar" in labels(bar.label)[0], bar.maximum) == (True, 20)
    assert (bar.minimum < 0) is ("lead_needed" in given)
    assert "Successes needed" in offered(form_in(gm.desk(table.view_of("Marta")), "Ask"))


def test_the_builder_keeps_in_view_what_is_rolled_how_hard_and_for_which_task():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/tarea Trepar: necesarios 3")
    assert offered(roll_form(table), Prominence.ESSENTIAL) == [
        "Traits or number of dice",
        "Difficulty",
        "Task",
    ]
    assert offered(roll_form(Table("generic", "Ana")), Prominence.ESSENTIAL) == [
        "Dice",
        "Difficulty",
    ]
