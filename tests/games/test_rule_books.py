"""Each game's page lists its house rules and numbers as they are, and its ready rolls work."""

from pathlib import Path

import pytest

from tests.support.tabletop import Table
from tirada.games import GAMES
from tirada.language import Language, phrase, say

DOCS = Path(__file__).parents[2] / "docs"


def row_for(label):
    return f"| {say(label, Language.SPANISH)} | {say(label, Language.ENGLISH)} |"


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_the_manual_lists_every_house_rule_and_number(game):
    page, book = (DOCS / f"{game}.md").read_text("utf-8"), GAMES[game].rule_book
    for rule in book.choices.values():
        (line,) = (
            each for each in page.splitlines() if each.startswith(row_for(rule.text("name")))
        )
        for value in rule.values[1:]:
            assert f"`{say(rule.text(value), Language.SPANISH)}`" in line
    for table in book.numbers.values():
        rows = (f"{say(table.row(row), Language.SPANISH)} {n}" for row, n in table.values.items())
        assert f"{row_for(table.name)} {', '.join(rows).replace('-', '−')} |" in page


def test_the_nineteen_ready_rolls_mean_the_same_in_both_languages():
    presets = GAMES["werewolf"].rolls.presets()
    assert len(presets) == 19
    for preset in presets:
        results = []
        for language in Language:
            table = Table("werewolf", "Ana")
            table.say("Marta", "/pnj Rival: Percepción 3, Alerta 2, Conducir 2")
            text = say(phrase(f"{preset.key}.roll", npc="Rival"), language)
            table.say("Marta", f"/pedir Ana: {text}")
            results.append(table.say("Ana", "/responder").rolls(table.member("Ana")))
        assert results[0] == results[1] != []
