"""A Framewerk test: how many dice, what is added to them, and what a hand comes to."""

from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter

from msgspec.structs import replace

from tirada.dice.limits import check_dice
from tirada.dice.result import Die, Kind, Mark, Outcome, Part, Roll
from tirada.games.cthulhutech.rules import ledger, stance
from tirada.games.cthulhutech.rules.bodies import (
    Mech,
    Person,
    base_rating,
    base_trait,
)
from tirada.games.cthulhutech.rules.distribution import Readings, readings
from tirada.games.cthulhutech.rules.reading import SIDES, Shape, fumbles, read
from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, GROUPS, NAMES, attribute_of
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    Aspect,
    Modifier,
    Occasion,
    RollKind,
    weapon_subject,
)
from tirada.table.cards.fight import fight_of
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions, modifiers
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


class Check(Value, frozen=True):
    """All of a test but its dice."""

    pool: tuple[Part, ...]
    bonuses: tuple[Part, ...]
    difficulty: int | None = None
    label: str | None = None
    tags: tuple[Phrase, ...] = ()  # the modifiers that its sums have no place for
    occasion: Occasion = Occasion()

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


def check_for(
    view: View,
    character: Character | None,
    attempt: Attempt,
    kind: RollKind = RollKind.ACTION,
    weapon: Label = "",
) -> Check:
    """The test that an attempt makes, before any die is taken from it."""
    pool, options = attempt.pool, attempt.options
    person = None if character is None or character.vehicle else view.need(Person, character.id)
    if person is None if pool.traits else "specialty" in options:
        raise Refusal("attempt.needs_sheet")
    if len(pool.traits) > 1:
        raise Refusal("ct.test.one_trait")
    occasion = _occasion(view, character, pool, kind, weapon)
    found = modifiers.modifiers_for(view, person.id if person else None, occasion)
    if character and person and pool.traits:
        check = _from_sheet(view, character, occasion, found, "specialty" in options)
        check = check.plus(phrase("attempt.modifier"), pool.modifier)
    else:
        check = Check((Part(_DICE, pool.dice) if pool.dice else UNSKILLED,), ()).plus(
            _BASE, pool.modifier
        )
    check = _modified(replace(check, difficulty=attempt.difficulty, occasion=occasion), found)
    if "time" in options:
        if options["time"] == 3:
            raise Refusal("ct.test.time_factor")
        row = "double_time" if options["time"] == 2 else "quadruple_time"
        check = check.plus(TIME, view.number("tests", row))
    if "limit" in options:
        check = check.plus(LIMIT, view.number("tests", "limit"))
    drama = (Part(phrase("ct.trait.drama"), options["drama"]),) if "drama" in options else ()
    return replace(check, pool=(*check.pool, *drama), label=attempt.label)


def _occasion(
    view: View, character: Character | None, pool: Pool, kind: RollKind, weapon: Label
) -> Occasion:
    """Its traits are the one that is rolled and then, for a skill, its attribute."""
    attributes = (attribute_of(view, key) for key in pool.traits if key not in ATTRIBUTES)
    traits, split = (*pool.traits, *attributes), 0
    if character and not character.vehicle and fight_of(view, character):
        split = -stance.penalty(view, stance.declared(view, character))
    groups = tuple(GROUPS[key] for key in traits if key in GROUPS)
    return Occasion(kind, traits, groups, weapon_subject(weapon), bool(traits), split)


def _from_sheet(
    view: View, character: Character, occasion: Occasion, found: list[Modifier], specialty: bool
) -> Check:
    person, key, attribute = (
        view.need(Person, character.id),
        occasion.traits[0],
        occasion.traits[-1],
    )
    dice = trait_parts(view, person, key, found)
    if key in ATTRIBUTES:
        dice = (Part(dice[0].label, max(1, sum(map(_VALUE, dice)) // 2)),)
    elif not sum(map(_VALUE, dice)):
        dice = (UNSKILLED,)
    if specialty:
        if key not in person.specialties:
            raise Refusal("ct.test.no_specialty", name=character.name, skill=NAMES.label(view, key))
        dice += (Part(phrase("ct.trait.specialty"), person.specialties[key]),)
    if person.mech and attribute == "strength":
        return Check(dice, trait_parts(view, view.need(Mech, person.mech), attribute))
    return Check(dice, trait_parts(view, person, attribute, found))


def trait_parts(
    view: View, body: Person | Mech, key: str, found: list[Modifier] | None = None
) -> tuple[Part, ...]:
    """As written, and then each thing that changes it."""
    if found is None:
        found = modifiers.modifiers_for(view, body.id, Occasion(traits=(key,)))
    base = base_rating(view, body, key) if isinstance(body, Mech) else base_trait(view, body, key)
    return modifiers.trait_parts(found, key, Part(NAMES.label(view, key), base))


def _modified(check: Check, found: list[Modifier]) -> Check:
    """It keeps at least one die. With no difficulty, what would raise one comes off the total."""
    pool, left = list(check.pool), check.dice - 1
    for part in sorted(modifiers.parts(found, Aspect.DICE), key=lambda each: each.value < 0):
        if dice := max(part.value, -left):
            pool.append(Part(part.label, dice))
            left += dice
    check = replace(
        check, pool=tuple(pool), bonuses=check.bonuses + modifiers.parts(found, Aspect.TOTAL)
    )
    if check.difficulty is None:
        harder = (Part(it.label, -it.value) for it in modifiers.parts(found, Aspect.DIFFICULTY))
        return replace(check, bonuses=(*check.bonuses, *harder), tags=modifiers.tags(found))
    difficulty = max(1, check.difficulty + modifiers.total(found, Aspect.DIFFICULTY))
    return replace(check, difficulty=difficulty, tags=modifiers.tags(found, Aspect.DIFFICULTY))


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
        conditions.count_roll(draft, character.id, check.occasion)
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
