"""A power's form, its typed spelling and its buttons all mean the same power."""

import pytest
from msgspec.structs import replace

from tests.support import taps
from tests.support.tabletop import Table
from tirada.games.cthulhutech.panels import horror
from tirada.language import Language, say
from tirada.table.effects import wording
from tirada.table.effects.casting import powers_of
from tirada.table.model.layout import Buttons, Form, Input
from tirada.table.panels import status
from tirada.table.panels.characters import sheets
from tirada.table.panels.characters.effect_forms import power_form

DEFINITIONS = {
    "werewolf": [
        "tipo Don, nivel 2, coste 1 Gnosis y 2 de Rabia, efecto +2 dados a Sigilo, dura 7 turnos",
        "tirada Carisma contra el objetivo: Voluntad (calmar, nivel 2), efecto -éxitos dif",
        "tirada Gnosis dif 7, efecto daño 3 dados agravado absorbible, efecto cura éxitos letal",
        'efecto +1 Fuerza, efecto -12 total a "Colt .45, viejo", efecto +1 dados a garras, refleja',
        'efecto +1 acciones, efecto ignora heridas, efecto "Brilla, y ""canta""", origen Theurge',
        "efecto +1 dif a sociales, dura siempre, descripción Huele a lluvia, nivel 3.",
    ],
    "cthulhutech": [
        "coste 1 Drama, tirada Ocultismo dif media necesarios 3, efecto daño 2d6+1 proyectil",
        "efecto +2 Control de daños, efecto +5 Vitalidad, efecto +1 total a iniciativa",
    ],
}
CASES = [(game, text) for game, texts in DEFINITIONS.items() for text in texts]


def untouched(form):
    """The line that a form sends when nothing in it is changed."""
    values = (
        field.value or say(field.choices[0].value, Language.ENGLISH)
        if field.input is Input.CHOICE
        else field.value
        for field in form.fields
    )
    return form.command + "".join(map(taps.given_by, form.fields, values))


@pytest.mark.parametrize(("game", "text"), CASES)
def test_saving_a_form_untouched_or_typing_it_again_changes_nothing(game, text):
    table = Table(game, "Ana")
    table.say("Marta", f'/poder Ana: "Uno, dos", {text}')
    view, ana = table.view_of("Marta"), table.character("Ana")
    [power] = powers_of(view, ana.id)
    assert power.effects

    for line in (
        untouched(power_form(view, ana, power)),
        f'/power Ana: "Uno, dos", {wording.typed(view, power)}',
    ):
        table.say("Marta", line)
        [again] = powers_of(table.view_of("Marta"), ana.id)
        assert set(again.effects) == set(power.effects)
        assert replace(again, effects=()) == replace(power, effects=())


def labels_of(blocks):
    buttons = (
        it for each in taps.flatten(blocks) if isinstance(each, Buttons) for it in each.buttons
    )
    return {say(each.label, Language.ENGLISH): each.command for each in buttons}


def test_a_power_is_one_tap_with_odds_that_leave_a_hidden_condition_out():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/ficha Ana: Gnosis 1\n/don Ana: Luz, tirada Gnosis dif 6, efecto +1 dados")
    table.say("Marta", "/estado Ana: Gafe, efecto +4 dif, oculto")

    def button(name):
        labels = labels_of(sheets.sheet(table.view_of(name), table.character("Ana").id))
        return next((label, line) for label, line in labels.items() if label.startswith("Use"))

    assert "50" in button("Ana")[0] and "10" in button("Marta")[0]
    table.say("Ana", button("Ana")[1], dice=[10])
    assert table.sheet("Ana")["conditions"] == ["Gafe", "Luz"]


def test_the_gm_approves_from_the_bar():
    table = Table("werewolf", "Ana", "Bruno")
    table.say("Ana", "/don Ana: Zarza, efecto daño 2\n/usar Zarza en Bruno")
    assert not labels_of(status.status(table.view_of("Ana")).prompt)

    table.say("Marta", labels_of(status.status(table.view_of("Marta")).prompt)["Approve"])

    assert table.sheet("Bruno")["damage"] == 2
    assert not labels_of(status.status(table.view_of("Marta")).prompt)


def test_one_earlier_step_is_undone_and_later_rolls_stand():
    table = Table("werewolf", "Ana", "Bruno")
    [harm] = table.say("Marta", "/daño Ana: 3").changes
    [roll] = table.say("Bruno", "/tiro Fuerza").changes

    table.say("Marta", f"/deshacer #{harm.post.id}")

    assert table.sheet("Ana")["damage"] == 0
    assert [table.posts[it.post.id].struck for it in (harm, roll)] == [True, False]
    assert (
        table.attempt("Marta", f"/deshacer #{harm.post.id}").refusal.phrase.key
        == "undo.no_such_step"
    )


def test_a_step_that_a_later_roll_depends_on_is_not_undone_alone():
    table = Table("werewolf", "Ana")
    [harm] = table.say("Marta", "/daño Ana: 2").changes
    table.say("Ana", "/tiro Fuerza + 3")

    assert (
        table.attempt("Marta", f"/deshacer #{harm.post.id}").refusal.phrase.key == "undo.built_on"
    )


def test_a_creatures_fear_factor_is_among_the_difficulties():
    table = Table("cthulhutech", "Ana")
    table.say("Marta", "/pnj Horror: Miedo 19")
    shown = taps.flatten([horror.desk(table.view_of("Marta"))])
    form = next(each for each in shown if isinstance(each, Form))
    last = form.fields[2].choices[-1]
    assert (say(last.label, Language.ENGLISH), last.value) == ("Horror (19)", "19")
