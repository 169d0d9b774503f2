"""Brute force: runs the real rolling code on every sequence of faces."""

from collections import Counter
from fractions import Fraction

from tirada.dice.tree import faces_of


class _OutOfFaces(Exception):
    pass


class _Script:
    def __init__(self, faces):
        self.faces = faces
        self.used = 0

    def draw(self, count, sides):
        start, self.used = self.used, self.used + count
        if self.used > len(self.faces):
            raise _OutOfFaces(sides)
        return list(self.faces[start : self.used])


def every_roll(roll, most_dice=1000):
    """Each result of `roll(dice)` that takes at most that many dice, with its chance."""
    pending = [((), 1)]
    while pending:
        faces, one_in = pending.pop()
        try:
            yield roll(_Script(faces)), Fraction(1, one_in)
        except _OutOfFaces as wanted:
            if len(faces) < most_dice:
                options = faces_of(wanted.args[0])
                pending += [((*faces, face), one_in * len(options)) for face in options]


def chances(rolls, key):
    found = Counter()
    for roll, chance in rolls:
        found[key(roll)] += chance
    return dict(found)
