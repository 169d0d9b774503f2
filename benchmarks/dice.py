"""Parsing and rolling through the public `tirada.roll`, against d20."""

from functools import partial
from itertools import cycle, islice

import d20

import tirada
from benchmarks.comparison import Comparison, compare

ROLLS = 2000

_modifiers = cycle(range(1, 10_000))  # far more than a cache of parsed rolls holds


def roll_many(roll):
    for modifier in islice(_modifiers, ROLLS):
        roll(f"4d10+{modifier} (chequeo)")


def check_same_work():
    theirs = d20.roll("4d10+5 (chequeo)", allow_comments=True)
    faces = [die.number for die in theirs.expr.roll.left.keptset]
    ours = tirada.roll("4d10+5 (chequeo)", dice=faces)
    if (ours.total, f"({ours.label})") != (theirs.total, theirs.comment):
        raise SystemExit(f"Tirada and d20 disagree on {faces}: {ours} and {theirs}")


def comparisons():
    peer = partial(roll_many, partial(d20.roll, allow_comments=True))
    for game in ("generic", "cthulhutech"):
        ours = partial(roll_many, partial(tirada.roll, game=game))
        yield Comparison(f"{ROLLS:,} of 4d10+N (chequeo), {game}", ours, peer, 2)


if __name__ == "__main__":
    check_same_work()
    compare(comparisons(), "d20")
