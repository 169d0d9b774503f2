"""Reading a Framewerk hand: the best of its highest die, its sets and its runs."""

from collections.abc import Sequence
from enum import StrEnum

import msgspec

SIDES = 10
SHORTEST_RUN = 3


class Shape(StrEnum):
    HIGHEST = "highest"
    SET = "set"
    RUN = "run"


class Reading(msgspec.Struct, frozen=True):
    value: int
    shape: Shape
    counted: frozenset[int]  # indexes of the dice that make up the value


def read(faces: Sequence[int]) -> Reading:
    """The best reading. Between equals, a single die goes before a set, and a set before a run."""
    shown = sorted(set(faces), reverse=True)
    best_set = set_face = best_run = run_top = run_bottom = top = previous = 0
    for face in shown:
        if (worth := face * faces.count(face)) > best_set:
            best_set, set_face = worth, face
        if face != previous - 1:
            top = face
        previous = face
        length = top - face + 1
        if length >= SHORTEST_RUN and (worth := (top + face) * length // 2) > best_run:
            best_run, run_top, run_bottom = worth, top, face
    if best_run > best_set:
        run = range(run_bottom, run_top + 1)
        return Reading(best_run, Shape.RUN, frozenset(map(faces.index, run)))
    counted = frozenset([index for index, face in enumerate(faces) if face == set_face])
    return Reading(best_set, Shape.SET if len(counted) > 1 else Shape.HIGHEST, counted)


def ones_to_fumble(count: int) -> int:
    """Half of that many dice, rounded up. A hand of no dice never fumbles."""
    return (count + 1) // 2 or 1


def fumbles(faces: Sequence[int]) -> bool:
    return faces.count(1) >= ones_to_fumble(len(faces))
