"""People and machines: what their sheets hold, and how hurt they are."""

from enum import StrEnum
from typing import TypeVar

from msgspec import field
from msgspec.structs import replace

from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, USUAL_ATTRIBUTE
from tirada.language import Label, Phrase
from tirada.table.effects import modifiers
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy.reader import Reader

SIZES = ("person", "tiny", "small", "medium", "large", "colossal")
RANGES = ("short", "medium", "long", "extreme")
CLOSE_SKILLS = ("fighting", "armed_fighting")


class Level(StrEnum):
    UNHURT = "unhurt"
    FLESH = "flesh"
    LIGHT = "light"
    MODERATE = "moderate"
    SERIOUS = "serious"
    CRITICAL = "critical"
    DEAD = "dead"

    def reaches(self, other: "Level") -> bool:
        return _RANKS[self] >= _RANKS[other]

    @property
    def label(self) -> Phrase:
        return Phrase(f"ct.level.{self}")


_RANKS = {level: rank for rank, level in enumerate(Level)}
WOUNDED = tuple(Level)[1:-1]


class Scale(StrEnum):
    VITALITY = "vitality"
    INTEGRITY = "integrity"
    HYBRID = "hybrid"


class Weapon(Value, frozen=True):
    name: Label
    skill: str
    dice: int
    impact: str  # `trauma` or `projectile`, which picks the armour
    scale: Scale
    code: Level | None = None
    ranges: tuple[int, ...] = ()  # where each range ends, in metres
    of_form: bool = False  # it is part of a second form

    @property
    def is_close(self) -> bool:
        return self.skill in CLOSE_SKILLS


class System(Value, frozen=True):
    name: str
    modifiers: dict[str, int]
    code: Level | None = None


class SecondForm(Value, frozen=True):
    """A Tager's. What it leaves out is as in the first form."""

    name: str
    traits: dict[str, int] = field(default_factory=dict)


class Body(Record, frozen=True):
    """Whoever cannot read one gets a blank one at the same level of damage."""

    scope = Scope.CHARACTER
    traits: dict[str, int] = field(default_factory=dict)
    size: str = "person"
    weapons: tuple[Weapon, ...] = ()
    damage: int = 0

    def traits_used(self) -> tuple[str, ...]:
        return *self.traits, *(each.skill for each in self.weapons)


class Person(Body, frozen=True, tag="ct.person"):
    specialties: dict[str, int] = field(default_factory=dict)  # extra dice, by skill
    giant: bool = False  # or from another dimension: a mecha's weapon does not kill it outright
    drama: int = 0
    xp: int = 0
    mech: str | None = None
    orgone_spent: int = 0
    insanity: int = 0
    form: SecondForm | None = None
    shifted: bool = False

    def shown_to(self, reader: Reader) -> "Person":
        person = self if reader.reads(self.id) else _as_hurt(reader, Person(self.id), self)
        return replace(person, mech=self.mech if reader.knows_of(self.mech) else None)

    def companions(self) -> tuple[str | None, ...]:
        return (self.mech,)

    def traits_used(self) -> tuple[str, ...]:
        return *super().traits_used(), *self.specialties


class Mech(Body, frozen=True, tag="ct.mech"):
    systems: tuple[System, ...] = ()
    down: tuple[str, ...] = ()  # the weapons and systems that have shut down, by name
    pilot: str | None = None
    last_pilot: str | None = None

    def shown_to(self, reader: Reader) -> "Mech":
        """The crew knows what is down in another player's mecha, since they may repair it."""
        down = self.down if reader.characters[self.id].owner else ()
        mech = self if reader.reads(self.id) else _as_hurt(reader, Mech(self.id, down=down), self)
        return replace(
            mech, pilot=self.pilot if reader.knows_of(self.pilot) else None, last_pilot=None
        )

    def companions(self) -> tuple[str | None, ...]:
        return (self.pilot,)

    @property
    def parts(self) -> tuple[Weapon | System, ...]:
        return (*self.weapons, *self.systems)


B = TypeVar("B", Person, Mech)


def _as_hurt(view: Lookup, blank: B, body: B) -> B:
    level, bare = level_of(view, body), replace(blank, id="")  # with none of its modifiers
    if level is Level.DEAD:
        return replace(blank, damage=capacity(view, bare) + 1)
    limit = view.number("level_limit", level) if body.damage else 0
    return replace(blank, damage=toughness(view, bare) * limit)


def sheet_of(view: Lookup, character: Character) -> Person | Mech:
    return view.need(Mech, character.id) if character.vehicle else view.need(Person, character.id)


def mech_of(view: Lookup, character: Character) -> Mech | None:
    """The machine that it is, or that it pilots."""
    sheet = sheet_of(view, character)
    if isinstance(sheet, Mech):
        return sheet
    return view.need(Mech, sheet.mech) if sheet.mech else None


def body_of(view: Lookup, character: Character) -> Person | Mech:
    """What takes a hit that is aimed at it."""
    return mech_of(view, character) or sheet_of(view, character)


def trait(view: Lookup, person: Person, key: str) -> int:
    return max(0, modifiers.rating(view, person.id, key, base_trait(view, person, key)))


def base_trait(view: Lookup, person: Person, key: str) -> int:
    """As written on the sheet or, failing that, derived."""
    if key in person.traits:
        return person.traits[key]
    if key in ATTRIBUTES:
        return USUAL_ATTRIBUTE

    def total(*keys: str) -> int:
        return sum(person.traits.get(each, USUAL_ATTRIBUTE) for each in keys)

    if key == "reflex":
        return total("agility", "intellect", "perception") // 3
    if key == "vitality":
        return view.number("derived", "vitality_base") + total("strength", "tenacity") // 2
    if key == "orgone":
        return view.number("derived", "orgone_base") + total("intellect", "tenacity") // 2
    if key == "actions":
        steps = (view.number("derived", row) for row in ("two_actions", "three_actions"))
        return 1 + sum(total("agility", "perception") >= 2 * step for step in steps)
    return 0


def form_trait(view: Lookup, person: Person, form: SecondForm, key: str) -> int:
    """Its derived values follow its own attributes."""
    return base_trait(view, replace(person, traits={**person.traits, **form.traits}), key)


def orgone_left(view: Lookup, person: Person) -> int:
    return max(0, trait(view, person, "orgone") - person.orgone_spent)


def rating(view: Lookup, mech: Mech, key: str) -> int:
    return modifiers.rating(view, mech.id, key, base_rating(view, mech, key))


def base_rating(view: Lookup, mech: Mech, key: str) -> int:
    if key == "scale" and key not in mech.traits:
        return view.number("blows", "scale")
    return mech.traits.get(key, {"integrity": 10, "strength": USUAL_ATTRIBUTE}.get(key, 0))


def value_of(view: Lookup, body: Person | Mech, key: str) -> int:
    return rating(view, body, key) if isinstance(body, Mech) else trait(view, body, key)


def toughness(view: Lookup, body: Person | Mech) -> int:
    return max(1, value_of(view, body, "integrity" if isinstance(body, Mech) else "vitality"))


def capacity(view: Lookup, body: Person | Mech) -> int:
    """The most damage that it survives."""
    return toughness(view, body) * view.number("level_limit", Level.CRITICAL)


def level_of(view: Lookup, body: Person | Mech) -> Level:
    if not body.damage:
        return Level.UNHURT
    unit = toughness(view, body)
    for level in WOUNDED:
        if body.damage <= unit * view.number("level_limit", level):
            return level
    return Level.DEAD


def at_level(view: Lookup, body: Person | Mech, column: str, unhurt: int) -> int:
    """One effect of its level of damage, from the table `level_<column>`."""
    level = level_of(view, body)
    if level is Level.UNHURT:
        return unhurt
    return view.number(f"level_{column}", Level.CRITICAL if level is Level.DEAD else level)


def is_conscious(view: Lookup, person: Person) -> bool:
    return not (person.damage and level_of(view, person).reaches(Level.CRITICAL))


def wound_penalty(view: Lookup, person: Person) -> int:
    """A pilot suffers the worse of their own and the mecha's."""
    own = at_level(view, person, "penalty", 0)
    if person.mech is None:
        return own
    return min(own, at_level(view, view.need(Mech, person.mech), "penalty", 0))
