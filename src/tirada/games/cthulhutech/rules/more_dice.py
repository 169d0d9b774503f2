"""What a few more dice would do for a hand that is already rolled.

Each way that those dice can fall is one bit of an integer, so a set of ways is a number, and one
`&` or `|` works on all of them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

from tirada.games.cthulhutech.rules.reading import SHORTEST_RUN, SIDES, ones_to_fumble

_FACES = range(1, SIDES + 1)


def ways_after(faces: Sequence[int], more: int, reading: int) -> tuple[int, int]:
    """Of `SIDES**more`: those that then read at least that with no fumble, and the fumbles."""
    added = _ways_to_add(more)

    def showing(face: int, times: int) -> int:
        missing = times - faces.count(face)
        return added[face, max(missing, 0)] if missing <= more else 0

    present = {face: showing(face, 1) for face in _FACES}
    enough = 0
    for top in _FACES:
        enough |= showing(top, -(-reading // top))
        run, worth, face = present[top], top, top
        while run and face > 1:
            face -= 1
            run &= present[face]
            worth += face
            if worth >= reading and top - face + 1 >= SHORTEST_RUN:
                enough |= run
                break
    fumbled = showing(1, ones_to_fumble(len(faces) + more))
    return (enough & ~fumbled).bit_count(), fumbled.bit_count()


@cache
def _ways_to_add(more: int) -> dict[tuple[int, int], int]:
    """By face and times: the ways in which it comes up at least that often."""
    ways = list(product(_FACES, repeat=more))
    return {
        (face, times): sum(1 << bit for bit, way in enumerate(ways) if way.count(face) >= times)
        for face in _FACES
        for times in range(more + 1)
    }
