"""A message's work is limited as a whole."""

import pytest

from tests.support.tabletop import Table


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
