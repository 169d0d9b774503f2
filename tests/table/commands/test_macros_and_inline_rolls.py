"""What transcripts cannot say: several lines in one message, editing, and drawing."""

import pytest

from tests.support.tabletop import ENGLISH, Table
from tirada.render.post import post_html
from tirada.table.cards.macros import Macro


def test_a_macro_of_several_lines_is_played_whole_or_not_at_all():
    table = Table("generic", "Ana")
    table.say("Ana", "/macro Carga: ¡A por ellos!\n1d20 + ?{Bono}\n/yo jadea")
    played = table.say("Ana", "/m Carga 2", dice=[9])
    assert [roll.total for roll in played.rolls(played.member)] == [11]
    assert len(played.changes) == 3
    before = table.state
    assert table.attempt("Ana", "/m Carga 1d", dice=[9]).refusal and table.state is before


def test_whoever_leaves_takes_their_macros():
    table = Table("generic", "Ana")
    table.say("Ana", "/macro Mía: 1d6")
    table.say("Marta", "/expulsar Ana")
    assert not table.state.all(Macro)


@pytest.mark.parametrize(
    "text", ["Salto [[1d6]]", "[[1d8]] [[1d6]]", "[[1d6]] [[1d8+5]]", "[[1d6]] `[[1d8]]`", "Nada"]
)
def test_an_edit_cannot_change_move_or_drop_a_roll(text):
    table = Table("generic", "Ana")
    post = table.say("Ana", "Salto [[1d6]] y caigo [[1d8]]", dice=[2, 3]).changes[0].post
    assert table.attempt("Ana", f"/editar #{post.id} {text}").refusal.phrase.key == "inline.edited"
    [edited] = table.say("Ana", f"/editar #{post.id} Brinco [[1d6]] y ruedo [[1d8]]").changes
    assert edited.post.card.inline == post.card.inline


def test_an_edit_adds_no_roll():
    table = Table("generic", "Ana")
    post = table.say("Ana", "Salto").changes[0].post
    assert table.attempt("Ana", f"/editar #{post.id} Salto [[1d6]]").refusal


def test_a_roll_is_drawn_once_as_text_and_never_inside_a_tag():
    table = Table("generic", "Ana")
    text = '\ue0000\ue000 [[1d6 ("<b>")]] [ver](https://example.org "[[1d8]]")'
    post = table.say("Ana", text, dice=[2, 3]).changes[0].post
    html = post_html(post, ENGLISH, str)
    assert html.count("inline-roll") == 1 and "&lt;b&gt;" in html


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("3 lobos salen del bosque", 0),
        ("Fuerza, compañeros", 0),
        ("3", 3),
        ("5 dif 7 garras", 5),
        ("Fuerza + 1 empujón", 2),
        ("4d10 garras", 4),
    ],
)
def test_a_macros_sentence_is_not_rolled_for_starting_as_a_roll_does(line, dice):
    table = Table("werewolf", "Ana")
    table.say("Ana", f"/macro Prueba: {line}")
    played = table.say("Ana", "/m Prueba")
    assert sum(len(each.hand) for each in played.rolls(played.member)) == dice
