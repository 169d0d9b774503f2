"""What the tracker, the prompt and the cards offer and say in a fight."""

import pytest

from tests.support import taps
from tests.support.tabletop import ENGLISH, Table, shown
from tests.table.panels.test_forms import filled, form
from tirada.language import say
from tirada.render.html import blocks_html
from tirada.table.model.layout import Buttons, Form, Tone
from tirada.table.panels import builder, status
from tirada.table.panels.characters import sheets
from tirada.table.panels.fights import order


def buttons(blocks):
    rows = (each for each in taps.flatten(blocks) if isinstance(each, Buttons))
    return {say(button.label, ENGLISH): button for row in rows for button in row.buttons}


def offered(table, name):
    return [block for blocks in status.offers(table.view_of(name)).values() for block in blocks]


def test_an_asked_roll_shows_its_odds_on_its_buttons_and_with_what_is_spent():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/ficha Ana: Voluntad 2\n/pedir Ana: 5\n/pedir Ana: Percepción dif 8")
    assert "Roll · 30% to succeed" in buttons(offered(table, "Ana"))
    prompt = status.status(table.view_of("Ana")).prompt
    assert "Roll Perception, difficulty 8 · 30% to succeed" in buttons(prompt)

    options = form(offered(table, "Ana"), '/as "Ana": /answer 2')
    for typed, chance in (("", "30% to succeed"), (" willpower", "100% to succeed")):
        assert chance in shown(table.say("Ana", options.preview + typed), table.member("Ana"))


def test_an_asked_roll_whose_odds_are_slow_to_work_out_has_a_plain_button():
    table = Table("generic", "Ana")
    table.say("Marta", "/pedir Ana: 100d100kh10 dif 900\n/pedir Ana: 2d6>=7")
    assert list(buttons(offered(table, "Ana"))) == [
        "Roll",
        "Do not roll",
        "Roll · 58.3% to succeed",
    ]


def test_the_gm_declares_an_enemys_actions_before_its_turn():
    table = Table("cthulhutech", "Ana")
    table.say("Marta", "/pnj Rival: Acciones 2\n/combate Ana contra Rival", dice=[9, 1])
    lines = list(taps.taps(order.order_of_play(table.view_of("Marta")), None))
    assert '/as "Rival": /actions 2' in lines
    assert list(taps.taps(order.order_of_play(table.view_of("Ana")), None)) == []


@pytest.mark.parametrize(("line", "level"), [("/muerte Ana", "Dead"), ("/ooc ...", "Dying")])
def test_a_werewolf_past_incapacitated_does_not_read_incapacitated(line, level):
    table = Table("werewolf", "Ana")
    table.say("Marta", f"/pnj Rival\n/combate Ana contra Rival\n/daño Ana: 9 letal\n{line}")
    for view in map(table.view_of, ("Marta", "Ana")):
        for blocks in (sheets.sheet(view, table.character("Ana").id), order.tracker(view)):
            drawn = blocks_html(blocks, ENGLISH)
            assert f"<b>{level}" in drawn
            assert "<b>Incapacitated" not in drawn


def test_a_tie_in_initiative_is_listed_as_it_is_played():
    table = Table("werewolf", "Ana", "Bruno")
    table.say("Marta", "/ficha Bruno: Destreza 3")
    played = table.say("Marta", "/combate Ana contra Bruno", dice=[7, 5])
    for reader in ("Marta", "Ana"):
        card = shown(played, table.member(reader)).partition("Initiative")[2]
        assert card.index("Bruno") < card.index("Ana")


def test_the_attack_form_starts_at_the_last_target_and_weapon():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/ficha Ana: Raza metis, Rabia 4, Destreza 3\n/pnj Uno\n/pnj Dos")
    table.say("Marta", "/combate Ana contra Uno, Dos", dice=[9, 1, 1])
    table.say("Ana", "/atacar Dos con mordisco\n/rabia 1", dice=[2] * 4)
    attack = form(order.tracker(table.view_of("Ana")), '/as "Ana": /attack')
    assert filled(attack).lower() == '/as "ana": /attack "dos" with "bite"'


def test_the_roll_builder_takes_the_other_sides_difficulty():
    table = Table("werewolf", "Ana", "Bruno")
    roll = form(builder.builder(table.view_of("Ana"), table.character("Ana").id), "/as")
    fields = {"Traits_or_number_of_dice": "1", "The_other_side's_difficulty": "9"}
    assert "Say who the other side is" in str(table.attempt("Ana", filled(roll, **fields)).refusal)

    line = filled(roll, **fields, Contest_against='"Bruno"', The_other_side_rolls="1")
    rolls = table.say("Ana", line, dice=[7, 7]).rolls(table.member("Ana"))
    assert [each.difficulty for each in rolls] == [6, 9]


@pytest.mark.parametrize(("difficulty", "tone"), [(14, Tone.STRONG), (40, Tone.PLAIN)])
def test_drama_is_recommended_only_when_a_die_could_save_the_roll(difficulty, tone):
    table = Table("cthulhutech", "Ana")
    table.say("Ana", f"/tiro 2d10+5 dif {difficulty}", dice=[3, 7])
    assert next(iter(buttons(offered(table, "Ana")).values())).tone is tone


def test_accepting_is_recommended_when_no_die_could_turn_an_exchange():
    table = Table("cthulhutech", "Ana")
    table.say("Marta", "/pnj Rival: Agilidad 30\n/combate Ana contra Rival\n/turnos ahora Ana")
    table.say("Ana", "/atacar Rival", dice=[5, 5])
    prompt = buttons(status.status(table.view_of("Ana")).prompt).values()
    assert [each.command for each in prompt if each.tone is Tone.STRONG] == ['/as "Ana": /accept']


def test_the_attack_form_offers_nobody_beyond_the_gauntlet():
    table = Table("werewolf", "Ana", "Bruno")
    table.say("Marta", "/pnj Poli\n/pnj Sombra: Ser espíritu")
    table.say("Marta", "/combate Ana, Bruno contra Poli, Sombra", [10, 1, 1, 1])

    def offered():
        blocks = list(taps.flatten(order.tracker(table.view_of("Ana"))))
        forms = (it for it in blocks if isinstance(it, Form) and it.command.endswith("/attack"))
        targets = [each.label for form in forms for each in form.fields[0].choices]
        return targets, "within reach" in taps.in_words(blocks)

    assert offered() == (["Poli", "Bruno"], False)
    table.say("Marta", "/umbra Ana: dentro")
    assert offered() == (["Sombra"], False)
    table.say("Marta", "/umbra Sombra: fuera")
    assert offered() == ([], True)
