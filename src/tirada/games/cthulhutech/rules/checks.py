"""A Framewerk test: how many dice, what is added to them, and what a hand comes to."""

from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter

from msgspec.structs import replace

from tirada.dice.limits import check_dice
from tirada.dice.result import Die, Kind, Mark, Outcome, Part, Roll
from tirada.games.cthulhutech.rules import ledger, stance
from tirada.games.cthulhutech.rules.bodies import Mech, Person, rating, trait, wound_penalty
from tirada.games.cthulhutech.rules.distribution import Readings, readings
from tirada.games.cthulhutech.rules.reading import SIDES, Shape, fumbles, read
from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, NAMES, attribute_of
from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.fight import fight_of
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.model.values import Value
from tirada.table.system.rolls import Chances, Result

UNSKILLED = Part(Phrase("ct.part.unskilled"), 1)
ACTIONS = Phrase("ct.part.actions")
TIME = Phrase("ct.part.time")
LIMIT = Phrase("ct.part.limit")

_DICE, _BASE = Phrase("roll.dice"), Phrase("ct.part.base")
_VALUE = attrgetter("value")
_SHAPES = {shape: Phrase(f"ct.reading.{shape}") for shape in Shape}
_MECH_BONUS = {"agility": "control", "perception": "sensors"}


class Check(Value, frozen=True):
    """All of a test but its dice."""

    pool: tuple[Part, ...]
    bonuses: tuple[Part, ...]
    difficulty: int | None = None
    label: str | None = None

    @property
    def dice(self) -> int:
        return sum(map(_VALUE, self.pool))

    @property
    def bonus(self) -> int:
        return sum(map(_VALUE, self.bonuses))

    @property
    def unskilled(self) -> bool:
        return UNSKILLED in self.pool

    def plus(self, label: Phrase, value: int) -> "Check":
        return replace(self, bonuses=(*self.bonuses, Part(label, value))) if value else self

    def without(self, label: Phrase) -> "Check":
        return replace(self, bonuses=tuple(part for part in self.bonuses if part.label != label))

    @classmethod
    def of(cls, roll: Roll) -> "Check":
        return cls(roll.pool, roll.parts[1:], roll.difficulty, roll.label)


def check_for(view: View, character: Character | None, attempt: Attempt) -> Check:
    """The test that an attempt makes, before any die is taken from it."""
    pool, options = attempt.pool, attempt.options
    if pool.traits:
        check = _from_sheet(view, character, pool, "specialty" in options)
    elif "specialty" in options:
        raise Refusal("attempt.needs_sheet")
    else:
        dice = Part(_DICE, pool.dice) if pool.dice else UNSKILLED
        check = Check((dice,), (Part(_BASE, pool.modifier),) if pool.modifier else ())
    if character and not character.vehicle and fight_of(view, character):
        check = check.plus(ACTIONS, stance.penalty(view, stance.declared(view, character)))
    if "time" in options:
        if options["time"] == 3:
            raise Refusal("ct.test.time_factor")
        row = "double_time" if options["time"] == 2 else "quadruple_time"
        check = check.plus(TIME, view.number("tests", row))
    if "limit" in options:
        check = check.plus(LIMIT, view.number("tests", "limit"))
    drama = (Part(phrase("ct.trait.drama"), options["drama"]),) if "drama" in options else ()
    return Check((*check.pool, *drama), check.bonuses, attempt.difficulty, attempt.label)


def _from_sheet(view: View, character: Character | None, pool: Pool, specialty: bool) -> Check:
    if character is None or character.vehicle:
        raise Refusal("attempt.needs_sheet")
    if len(pool.traits) > 1:
        raise Refusal("ct.test.one_trait")
    person, (key,) = view.need(Person, character.id), pool.traits
    name, level = NAMES.label(view, key), trait(view, person, key)
    attribute = key if key in ATTRIBUTES else attribute_of(view, key)
    if key in ATTRIBUTES:
        level = max(1, level // 2)
    dice = [Part(name, level) if level else UNSKILLED]
    if specialty:
        if key not in person.specialties:
            raise Refusal("ct.test.no_specialty", name=character.name, skill=name)
        dice.append(Part(phrase("ct.trait.specialty"), person.specialties[key]))
    base = trait(view, person, attribute)
    mech = view.need(Mech, person.mech) if person.mech else None
    if mech and attribute == "strength":
        base = rating(view, mech, "strength")
    check = Check(tuple(dice), (Part(NAMES.label(view, attribute), base),))
    if mech and (helps := _MECH_BONUS.get(attribute)):
        check = check.plus(phrase(f"ct.trait.{helps}"), rating(view, mech, helps))
    check = check.plus(phrase("attempt.modifier"), pool.modifier)
    return check.plus(phrase("roll.wounds"), wound_penalty(view, person))


def hindered(view: View, character: Character | None, check: Check) -> Check:
    """Less the dice that Drama points take from it."""
    if taken := ledger.dice_taken(view, character, check.dice):
        return replace(check, pool=(*check.pool, Part(phrase("ct.part.hindered"), -taken)))
    return check


def throw(draft: Draft, character: Character | None, check: Check) -> Roll:
    thrown = check
    if character:
        thrown = hindered(draft, character, check)
        ledger.lift_hindrance(draft, character.id, check.dice - thrown.dice)
    count = thrown.dice
    check_dice(count)
    return score(draft, thrown, draft.dice.draw(count, SIDES))


def score(view: View, check: Check, faces: Sequence[int]) -> Roll:
    """Read a hand. Faces beyond the check's own dice were added to it afterwards."""
    reading, fumbled, own = read(faces), fumbles(faces), check.dice
    hand = []
    for index, face in enumerate(faces):
        mark = Mark.COUNTED if index in reading.counted else Mark.IDLE
        hand.append(Die(face, SIDES, Mark.AGAINST if fumbled and face == 1 else mark, index >= own))
    shape, value = _SHAPES[reading.shape], reading.value
    if check.unskilled:
        shape, value = phrase("ct.reading.halved", shape=shape, value=value), halved(value)
    return scored(view, check, tuple(hand), Part(shape, value), fumbled)


def scored(view: View, check: Check, hand: tuple[Die, ...], reading: Part, fumbled: bool) -> Roll:
    total = reading.value + check.bonus
    return Roll(
        Kind.FRAMEWERK,
        hand,
        total,
        check.difficulty,
        outcome(view, total, check.difficulty, fumbled),
        check.label,
        reading.value,
        pool=check.pool,
        parts=(reading, *check.bonuses),
    )


def halved(reading: int) -> int:
    return (reading + 1) // 2


def outcome(view: View, total: int, difficulty: int | None, fumbled: bool) -> Outcome | None:
    if fumbled:
        return Outcome.FUMBLE
    if difficulty is None:
        return None
    if total < difficulty:
        return Outcome.FAILURE
    critical = total - difficulty >= view.number("tests", "critical")
    return Outcome.CRITICAL if critical else Outcome.SUCCESS


def automatic(view: View, check: Check) -> Roll:
    reading = Part(phrase("roll.automatic"), view.number("tests", "automatic"))
    return scored(view, check, (), reading, fumbled=False)


def chances(view: View, check: Check, counted: Readings | None = None) -> Chances:
    """Of the check's own dice, or of the hands that are counted for it."""
    counted = counted or readings(check.dice)
    weights: dict[Result, int] = {}
    for fumbled, by_reading in ((False, counted.sound), (True, counted.fumbled)):
        for reading, weight in by_reading.items():
            total = (halved(reading) if check.unskilled else reading) + check.bonus
            result = total, outcome(view, total, check.difficulty, fumbled)
            weights[result] = weights.get(result, 0) + weight
    results = {result: Fraction(weight, counted.hands) for result, weight in weights.items()}
    return Chances(Kind.FRAMEWERK, results, outcomes(check), check.difficulty)


def outcomes(check: Check) -> tuple[Outcome, ...]:
    if check.difficulty is None:
        return (Outcome.FUMBLE,)
    return Outcome.CRITICAL, Outcome.SUCCESS, Outcome.FAILURE, Outcome.FUMBLE
