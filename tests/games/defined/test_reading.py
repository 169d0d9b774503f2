"""A game's file gives a game that can be played, or a refusal with its line."""

import json
import random
import re

import pytest

from tests.support.tabletop import ENGLISH, seeded_dice
from tirada import Refusal
from tirada.cli.games import games
from tirada.games.defined import BUNDLED, DefinedGame, editing
from tirada.games.defined.file.source import text_of
from tirada.render.html import blocks_html


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"2 * brawn"', '"2 * brown"', "brawn"),
        ('"2 * brawn"', '"2 * load"', "load"),
        ('"2 * brawn"', '"2 *"', "attributes.traits.load.is"),
        ('"2 * brawn"', "\"__import__('os')\"", "attributes.traits.load.is"),
        ("start = 2", "strat = 2", "start"),
        ("start = 2", "start = 9", "range"),
        ("start = 2", "start = ", "TOML"),
        ('colour = "blue"', 'colour = "plaid"', "blue"),
        ('"pairs(own)"', '"pairs(mine)"', "mine"),
        ('es = "Ingenio"', 'es = "Vigor"', "Vigor"),
        ("{ soot = 1 }", "{ smoke = 1 }", "smoke"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_cause(cinders, right, wrong, cause):
    line = cinders[: cinders.index(right)].count("\n") + 1
    with pytest.raises(Refusal) as refused:
        DefinedGame.of(cinders.replace(right, wrong, 1))
    assert re.match(rf"Line {line}\b.*{cause}", refused.value.message(ENGLISH))


def test_a_file_saved_on_windows_is_the_same_game(cinders):
    assert text_of(cinders.replace("\n", "\r\n").encode("utf-8-sig")) == cinders


@pytest.mark.parametrize("text", ["#" * 300_000, "a = " + "[\n" * 5_000, "a = 1\n" * 2])
def test_what_is_no_game_is_refused(text):
    with pytest.raises(Refusal):
        DefinedGame.of(text)


PIECES = (
    *("0", "-1", "9999", "1.5", "true", "[]", "{}", '""', "(", ")", "/ 0", "total", "number"),
    *("difficulty", "all", "d6!", "dF", "d1000", "highest(all, 0)", "run(all)", "dice", "\n"),
)


def test_any_change_to_a_file_gives_a_game_or_a_refusal(cinders):
    chance, accepted = random.Random(1), 0
    texts = [cinders, *(DefinedGame.bundled(each).text for each in BUNDLED)]
    for _ in range(700):
        text = chance.choice(texts)
        words = list(re.finditer(r"\w+", text))
        word = chance.choice(words[len(words) * chance.choice((0, 2)) // 3 :])
        other = chance.choice((chance.choice(PIECES), chance.choice(words)[0]))
        text = text[: word.start()] + other + text[word.end() :]
        try:
            found = editing.preview(text, "", seeded_dice(), ENGLISH)
        except Refusal as refusal:
            assert refusal.message(ENGLISH).startswith("Line "), text
        else:
            assert blocks_html((*found.sheet, *found.card, *found.odds), ENGLISH)
            accepted += 1
    assert accepted > 50


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("traits.load = ", 'traits.more{n} = {{ es = "Otro {n}", is = "{formula}" }}'),
        ("soot = { es", 'more{n} = {{ es = "Otro {n}", most = "{formula}" }}'),
        ("values.margin = ", 'values.more{n} = "{formula}"'),
    ],
)
def test_formulas_that_would_hold_the_table_up_are_refused(cinders, before, line):
    def with_more(count):
        lines = (line.format(n=n, formula="+".join("1" * 200)) + "\n" for n in range(count))
        return DefinedGame.of(cinders.replace(before, "".join(lines) + before, 1))

    assert with_more(12).definition.rolls
    with pytest.raises(Refusal, match="names, numbers and signs"):
        with_more(13)


def test_the_command_line_lists_the_games_and_checks_a_file(cinders, tmp_path, capsys):
    games(as_json=True)
    assert {each["key"] for each in json.loads(capsys.readouterr().out)} > set(BUNDLED)
    (file := tmp_path / "cinders.toml").write_text(cinders, "utf-8")
    games(file, as_json=True)
    assert json.loads(capsys.readouterr().out)["rolls"] == ["action", "duel"]
