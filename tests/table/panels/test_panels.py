"""Buttons and forms send lines that the table understands, and help's examples work."""

import random

import pytest

from tests.support import taps
from tests.support.tabletop import DEMO_GAMES, Table
from tests.table.turns.test_random_fights import fight
from tirada.games import GAMES
from tirada.games.demo import demo_for
from tirada.language import Language, fold, say
from tirada.table.drafting.view import View
from tirada.table.model.layout import Dots
from tirada.table.panels import status
from tirada.table.panels.characters import sheets
from tirada.table.system.game import game_of

NOT_UNDERSTOOD = (
    "words.",
    "message.",
    "name.empty",
    "name.bad",
    "attempt.empty",
    "attempt.at",
    "dice.",
)


def demo_table(game, language=Language.ENGLISH):
    table = Table(game, "Ana", "Bruno")
    if game not in DEMO_GAMES:
        table.say("Marta", "/pnj Guardia\n/pedir Ana: 3\n/macro mesa Suerte: ?{Dados|1}d6")
        return table
    demo = demo_for(table.state.game, language)
    for line in [*demo.lines, *demo.welcome("Ana"), *demo.welcome("Bruno")]:
        table.say("Marta", line)
    return table


def assert_understood(table, member, line):
    state, log, scenes = table.state, list(table.log), dict(table.whereabouts)
    refusal = table.attempt(member, line).refusal
    table.state, table.log, table.whereabouts = state, log, scenes
    assert not (refusal and refusal.phrase.key.startswith(NOT_UNDERSTOOD)), f"{line}: {refusal}"


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("member", ["Marta", "Ana"])
@pytest.mark.parametrize("game", GAMES)
def test_every_button_and_form_is_understood(game, member, language):
    tables = [demo_table(game, language)]
    tables[0].say("Ana", "/responder")
    if GAMES[game].combat:
        tables.append(fight(game, seed=1))
    for table in tables:
        blocks = taps.panels(table.view_of(member))
        assert taps.in_words(blocks)
        lines = set(taps.taps(blocks, random.Random(0), language)) - {"/forecast"}
        edits = (each for each in taps.flatten(blocks) if isinstance(each, Dots) and each.edit)
        lines |= {each.edit.replace("{}", str(each.value)) for each in edits}
        assert lines
        if game not in DEMO_GAMES:  # the forms are filled in with a trait that these may lack
            trait = next(iter(GAMES[game].definition.traits))
            lines = {line.replace("Fuerza", trait) for line in lines}
        for line in sorted(lines):
            assert_understood(table, member, line)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("game", DEMO_GAMES)
def test_each_example_in_the_help_is_understood(game, language):
    table = Table(game, "Ana", "Bruno")
    if game == "generic":
        table.say("Marta", "/ficha Ana: Percepción 1, Perception 1, Sigilo 1, Stealth 1")
    for name in ("Guardia", "Guard"):
        table.say("Marta", f"/pnj {name}")
    for line in ("/mecha Muro", "/mecha Wall") if game == "cthulhutech" else ():
        table.say("Marta", line)
    table.say("Marta", "/macro mesa Espada: 1d8"), table.say("Marta", "/macro mesa Sword: 1d8")
    for command in game_of(table.state).commands:
        example = say(command.text("example"), language)
        assert example.startswith(f"/{command.name(language)}")
        assert say(command.text("usage"), language).startswith(f"/{command.name(language)}")
        assert_understood(
            table, "Marta" if not command.is_for(table.member("Ana")) else "Ana", example
        )


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_no_two_commands_share_a_name(game):
    names = [
        name for each in game.commands for name in {fold(n) for n in each.spanish + each.english}
    ]
    assert len(names) == len(set(names))


def test_a_panel_is_unchanged_while_what_it_consulted_is():
    table = demo_table("cthulhutech")
    ana = table.character("Ana").id
    view = table.view_of("Ana")
    before = sheets.sheet(view, ana)
    table.say("Ana", "/tiro Observación")
    after = table.view_of("Ana").state.records
    assert all(after.get(tag) is view.state.records.get(tag) for tag in view.consulted)
    assert sheets.sheet(View(table.state, view.member, view.scene), ana) == before
    table.say("Ana", "/drama")
    assert any(
        table.state.records.get(tag) is not view.state.records.get(tag) for tag in view.consulted
    )


def test_the_status_bar_says_whose_floor_it_is():
    table = Table("generic", "Ana", "Bruno")
    table.say("Marta", "--- (Ana)")
    ana, bruno = status.status(table.view_of("Ana")), status.status(table.view_of("Bruno"))
    assert say(bruno.holder, Language.SPANISH) == "Ana tiene la palabra"
    assert (ana.mine, ana.may_speak, bruno.mine, bruno.may_speak) == (True, True, False, False)


def test_an_asked_roll_has_no_button_while_the_gm_describes():
    table = Table("generic", "Ana")
    table.say("Marta", "/pedir Ana: 1d6\n---")
    assert not status.status(table.view_of("Ana")).prompt and not status.offers(
        table.view_of("Ana")
    )
    table.say("Marta", "---")
    assert status.status(table.view_of("Ana")).prompt and status.offers(table.view_of("Ana"))
