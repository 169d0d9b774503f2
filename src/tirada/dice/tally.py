"""Ten-sided dice that are simply added up, with named terms: initiative, damage, armour."""

from tirada.dice.limits import check_dice
from tirada.dice.result import Die, Kind, Mark, Part, Roll
from tirada.dice.source import Dice
from tirada.language import phrase

SIDES = 10


def add_up(dice: Dice, pool: tuple[Part, ...], bonuses: tuple[Part, ...] = ()) -> Roll:
    """As many dice as the pool comes to, and at least one."""
    count = max(1, sum(part.value for part in pool))
    check_dice(count)
    hand = tuple(Die(face, SIDES, Mark.COUNTED) for face in dice.draw(count, SIDES))
    parts = (Part(phrase("roll.sum", count=count), sum(die.face for die in hand)), *bonuses)
    return Roll(Kind.SUM, hand, sum(part.value for part in parts), pool=pool, parts=parts)
