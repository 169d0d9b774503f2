"""Every text exists in both languages, and every key that the code names exists."""

import re
from pathlib import Path
from string import Formatter

import pytest

import tirada
from tirada.games import GAMES
from tirada.language import Language, phrase, say
from tirada.language.catalog import wordings

SOURCE = Path(tirada.__file__).parent
# These pick a word by the reader's language, so each wording uses its own argument.
ONE_ARGUMENT_EACH = {"attempt.word.either", "whisper.not_here"}


def arguments(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_each_wording_has_both_languages_and_the_same_arguments():
    for key, wording in wordings().items():
        assert set(wording) == {"es", "en"}, key
        assert key in ONE_ARGUMENT_EACH or arguments(wording["es"]) == arguments(wording["en"]), key


def test_each_key_in_the_code_is_worded():
    prefixes = "|".join(sorted({key.split(".")[0] for key in wordings()}))
    use = re.compile(
        rf"""\b(?:Refusal|[Pp]hrase|tell|folded|t)\(\s*"((?:{prefixes})\.[\w.]*\w)"[,)]"""
    )
    files = [path for kind in ("*.py", "*.html") for path in SOURCE.rglob(kind)]
    used = {key for path in files for key in use.findall(path.read_text("utf-8"))}
    assert len(used) > 500
    assert used - set(wordings()) == set()


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_rule_and_command_is_worded(game):
    book = game.rule_book
    keys = [each.text(part) for each in game.commands for part in ("usage", "about", "example")]
    keys += [
        each.text(part)
        for each in book.choices.values()
        for part in ("name", "about", *each.values)
    ]
    keys += [each.row(row) for each in book.numbers.values() for row in each.values]
    keys += [each.name for each in book.numbers.values()]
    assert {each.key for each in keys} - set(wordings()) == set()


def test_plurals_lists_and_users_braces():
    one, two = (phrase("floor.of", names=names) for names in (("{Ana}",), ("Ana", "Bo", "Cris")))
    assert say(one, Language.SPANISH) == "{Ana} tiene la palabra"
    assert say(two, Language.ENGLISH) == "Ana, Bo and Cris have the floor"
