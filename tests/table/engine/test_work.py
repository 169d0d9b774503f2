"""A message's work is limited as a whole."""

import pytest

from tests.support.tabletop import Table
from tirada.table.model.layout import Buttons


@pytest.mark.parametrize(
    ("within", "beyond", "key"),
    [
        ("/suma 500d6\n/suma 500d6", "/suma 500d6\n/suma 501d6", "too_many_dice"),
        ("/tiro 10#100d6", "/tiro 11#100d6", "too_many_dice"),
        ("/tiro 1d6\n" * 20, "/tiro 1d6\n" * 21, "too_many_rolls"),
        ("/tiro 10#1d6\n/tiro 10#1d6", "/tiro 10#1d6\n/tiro 11#1d6", "too_many_rolls"),
    ],
)
def test_rolls_and_dice_are_counted_over_the_whole_message(within, beyond, key):
    table = Table("generic", "Ana")
    table.say("Ana", within)
    before = table.state
    assert table.attempt("Ana", beyond).refusal.phrase.key == f"message.{key}"
    assert table.state is before


@pytest.mark.parametrize("part", ["/me " + "[[20#1d6]] " * 20, "/tabla Clima"])
def test_rolling_stops_soon_after_the_limit(part):
    """Given dice that ran out would be the refusal."""
    table = Table("generic", "Ana")
    table.say("Marta", "/tabla abierta Clima: sol; lluvia")
    played = table.attempt("Ana", f"{part}\n" * 50, dice=[1] * 40)
    assert played.refusal.phrase.key == "message.too_many_rolls"


def test_a_message_may_ask_for_a_few_sheets_and_not_for_fifty():
    table = Table("werewolf", "Ana")
    table.say("Ana", "/ficha\n" * 6)
    assert table.attempt("Ana", "/ficha\n" * 50).refusal.phrase.key == "message.asks_too_much"


@pytest.mark.parametrize(
    ("within", "beyond", "key"),
    [
        ("/macro x: " + "hola\n\n" * 50, "/macro x: " + "hola\n" * 51, "macro.too_many_lines"),
        ("/tabla x: a; " + "b" * 1000, "/tabla x: a; " + "b" * 1001, "random_table.long_row"),
    ],
    ids=["macro", "table"],
)
def test_what_is_saved_to_be_run_later_is_limited(within, beyond, key):
    table = Table("generic", "Ana")
    table.say("Marta", within)
    assert table.attempt("Marta", beyond).refusal.phrase.key == key


def test_three_of_the_rolls_spoken_in_a_message_are_offered():
    played = Table("generic", "Ana").say("Ana", "/me salta /tiro 1d6 y cae /tiro 1d8\n" * 50)
    assert [len(it.buttons) for it in played.reply if isinstance(it, Buttons)] == [2, 1]
