"""Throwing a Storyteller pool and counting its successes."""

from enum import StrEnum

import msgspec

from tirada.dice.limits import check_dice
from tirada.dice.result import Die, Kind, Mark, Outcome, Roll
from tirada.dice.source import Dice

SIDES = 10


class Willpower(StrEnum):
    """What a spent point of Willpower buys. With either kind the roll cannot botch."""

    NONE = "none"
    SURE = "sure"  # a success that nothing cancels
    DIE = "die"  # one more successful die, which a one can cancel


class Specialty(StrEnum):
    NONE = "none"
    REROLL = "reroll"  # each ten rolls one more die, whose ones cancel nothing
    DOUBLE = "double"  # each ten counts twice


class Botch(StrEnum):
    """When a roll with no successes left is a botch."""

    NEVER = "never"
    NO_SUCCESS = "no_success"  # a one, and no die that reached the difficulty
    MORE_ONES = "more_ones"  # more ones than successes


class Reckoning(msgspec.Struct, frozen=True):
    """All that decides how a pool is read. The difficulty runs from 2 to 10."""

    difficulty: int
    willpower: Willpower = Willpower.NONE
    specialty: Specialty = Specialty.NONE
    botch: Botch = Botch.NO_SUCCESS
    ones_cancel: bool = True
    bonus: int = 0  # successes added to what the dice give, or taken off

    @property
    def can_botch(self) -> bool:
        return self.botch is not Botch.NEVER and self.willpower is Willpower.NONE

    def worth(self, face: int) -> int:
        """The successes that one die brings."""
        if face == SIDES and self.specialty is Specialty.DOUBLE:
            return 2
        return 1 if face >= self.difficulty else 0

    def total(self, net: int) -> int:
        """The successes left, given those rolled less the ones that cancel."""
        if self.willpower is Willpower.DIE:
            return max(0, net + 1)
        return max(0, net) + (self.willpower is Willpower.SURE)


def throw(pool: int, reckoning: Reckoning, dice: Dice, label: str | None = None) -> Roll:
    faces = _draw(pool, reckoning, dice)
    worths = [reckoning.worth(face) for face in faces]
    successes = sum(worths)
    ones = faces[:pool].count(1)
    cancelling = ones if reckoning.ones_cancel else 0
    total = reckoning.total(successes - cancelling)

    if total:
        outcome = Outcome.SUCCESS
    elif _botches(successes, ones, reckoning):
        outcome = Outcome.BOTCH
    else:
        outcome = Outcome.FAILURE

    cancelled = _cancelled(faces, worths, cancelling) if cancelling else ()
    ones_harm = reckoning.ones_cancel or outcome is Outcome.BOTCH
    hand = []
    for index, face in enumerate(faces):
        if worths[index]:
            mark = Mark.DROPPED if index in cancelled else Mark.COUNTED
        else:
            mark = Mark.AGAINST if face == 1 and index < pool and ones_harm else Mark.IDLE
        hand.append(Die(face, SIDES, mark, index >= pool))
    return Roll(Kind.STORYTELLER, tuple(hand), total, reckoning.difficulty, outcome, label)


def _draw(pool: int, reckoning: Reckoning, dice: Dice) -> list[int]:
    check_dice(pool)
    faces = latest = dice.draw(pool, SIDES)
    while reckoning.specialty is Specialty.REROLL and (tens := latest.count(SIDES)):
        check_dice(len(faces) + tens)
        latest = dice.draw(tens, SIDES)
        faces = faces + latest
    return faces


def _botches(successes: int, ones: int, reckoning: Reckoning) -> bool:
    if not reckoning.can_botch or ones <= successes:
        return False
    return reckoning.botch is Botch.MORE_ONES or successes == 0


def _cancelled(faces: list[int], worths: list[int], ones: int) -> set[int]:
    """The dice that the ones cancel whole, lowest first."""
    cancelled = set()
    for index in sorted(range(len(faces)), key=faces.__getitem__):
        ones -= worths[index]
        if ones < 0:
            break
        cancelled.add(index)
    return cancelled
