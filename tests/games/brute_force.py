"""The real engine, run on every way that the dice can fall."""

from collections import Counter
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from tests.support.tabletop import Table
from tirada.table.rolls.odds import prospect
from tirada.table.rolls.reading.roll_text import read_attempt

EVERY_FACE = tuple((face, 1) for face in range(1, 11))
AT_DIFFICULTY_SIX = ((1, 1), (2, 4), (6, 4), (10, 1))
"""Faces that stand for their like in a Werewolf roll, each with how many it stands for."""


class _Undecided(Exception):
    """Holds the number of dice in the first draw that has no faces yet."""


class _Draws:
    def __init__(self, hands):
        self._hands = iter(hands)

    def draw(self, count, sides):
        assert sides == 10
        hand = next(self._hands, None)
        if hand is None:
            raise _Undecided(count)
        return list(hand)


@cache
def _hands(count, faces):
    """No rule minds the order within one draw, so its hands are counted sorted."""
    ways = Counter()
    for hand in product(faces, repeat=count):
        ways[tuple(sorted(face for face, _ in hand))] += prod(like for _, like in hand)
    return [(hand, Fraction(way, 10**count)) for hand, way in ways.items()]


def table_with(game, *lines):
    """Ana plays, and the GM has typed those lines."""
    table = Table(game, "Ana")
    for line in lines:
        table.say("Marta", line)
    return table


def chances(table, play, faces=EVERY_FACE, most_draws=99):
    """The chance of each value that `play` returns, given a copy of the table each time."""
    found, pending = Counter(), [((), Fraction(1))]
    while pending:
        hands, chance = pending.pop()
        trial = copy(table)
        trial.log, trial.posts, trial.dice = list(table.log), dict(table.posts), _Draws(hands)
        try:
            result = play(trial)
        except _Undecided as draw:
            if len(hands) < most_draws:
                following = _hands(draw.args[0], faces)
                pending += [((*hands, hand), chance * other) for hand, other in following]
        else:
            found[result] += chance
    return found


def margins(found, index):
    """The chances of one place of the tuples that were found."""
    summed = Counter()
    for result, chance in found.items():
        summed[result[index]] += chance
    return summed


def odds_of(table, text):
    view = table.view_of("Ana")
    return prospect(view, table.character("Ana"), read_attempt(view, text))


def card_of(table, line):
    """The card that Ana's line makes or changes."""
    cards = (change.post.card for change in table.say("Ana", line).changes)
    return next(card for card in cards if list(card.rolls()))
