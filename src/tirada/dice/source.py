"""Where faces come from. Rules are handed their dice and never reach for a generator."""

from collections import deque
from collections.abc import Callable, Iterable
from operator import index
from typing import Protocol

from tirada.dice.result import FUDGE
from tirada.language import Refusal


class Dice(Protocol):
    def draw(self, count: int, sides: int) -> list[int]:
        """The faces of that many dice."""
        ...


class RandomDice:
    """Fair dice, given a function that picks uniformly from 0 to its argument, exclusive."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self._below = below

    def draw(self, count: int, sides: int) -> list[int]:
        lowest, span = (-1, 3) if sides == FUDGE else (1, sides)
        # One pick among all the hands is as fair as a pick a die, and is one system call.
        hand = self._below(span**count)
        faces = []
        for _ in range(count):
            faces.append(hand % span + lowest)
            hand //= span
        return faces


class GivenDice:
    """Faces that someone rolled by hand, or that a transcript lists."""

    def __init__(self, faces: Iterable[int]) -> None:
        self.left = deque(map(_whole, faces))

    def draw(self, count: int, sides: int) -> list[int]:
        if count > len(self.left):
            raise Refusal("given.too_few", needed=count, left=len(self.left))
        faces = [self.left.popleft() for _ in range(count)]
        lowest, highest = (-1, 1) if sides == FUDGE else (1, sides)
        for face in faces:
            if not lowest <= face <= highest:
                raise Refusal("given.no_such_face", face=face, lowest=lowest, highest=highest)
        return faces


def _whole(face: int) -> int:
    """The library's callers may give anything."""
    try:
        return index(face)
    except TypeError:
        raise Refusal("given.not_whole", face=repr(face)[:40]) from None
