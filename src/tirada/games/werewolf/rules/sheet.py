"""A Werewolf character: what its sheet holds, and what its traits come to in its form."""

from enum import StrEnum
from math import ceil

from msgspec import field
from msgspec.structs import replace

from tirada.games.werewolf.rules.traits import ATTRIBUTES, BREED_FORMS, POOLS
from tirada.language import Label, Phrase, Refusal
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import modifiers
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy.reader import Reader

LEVELS = ("bruised", "hurt", "injured", "wounded", "mauled", "crippled", "incapacitated")
BEINGS = ("normal", "kinfolk", "spirit")


class Harm(StrEnum):
    BASHING = "bashing"
    LETHAL = "lethal"
    AGGRAVATED = "aggravated"

    @property
    def label(self) -> Phrase:
        return Phrase(f"ww.harm.{self}")


class Weapon(Value, frozen=True):
    name: Label
    ability: str
    difficulty: int
    dice: int
    harm: Harm
    adds_strength: bool = False
    silver: bool = False
    automatic: bool = False
    range: int = 0  # in metres, if it is known
    accuracy: int = 0  # dice for the attack
    natural: bool = False  # part of a body, which a Garou lacks in Homid


class Armour(Value, frozen=True):
    name: str
    soak: int
    penalty: int = 0  # dice off Dexterity pools
    worn: bool = True
    against: dict[Harm, int] = field(default_factory=dict)  # where it differs from `soak`

    @property
    def label(self) -> Phrase:
        return Phrase("ww.armour.named", {"name": self.name})


class Sheet(Record, frozen=True, tag="ww.sheet"):
    scope = Scope.CHARACTER
    traits: dict[str, int] = field(default_factory=dict)  # in Homid; permanent values for the pools
    current: dict[str, int] = field(default_factory=dict)  # what is left of each pool
    specialties: dict[str, str] = field(default_factory=dict)
    breed: str | None = None  # without one it is no Garou
    auspice: str | None = None
    tribe: str = ""
    form: str = "homid"
    soaks: tuple[Harm, ...] | None = None  # in place of what its kind soaks
    weapons: tuple[Weapon, ...] = ()
    wounds: dict[Harm, int] = field(default_factory=dict)
    dead: bool = False
    dying: bool = False  # it is up to the GM
    rallied_in: str | None = None  # the scene in which Rage last held death off
    frenzy: int = 0  # the successes of the frenzy that it is in
    xp: int = 0
    armour: tuple[Armour, ...] = ()
    temporary: dict[str, int] = field(default_factory=dict)  # renown
    being: str = "normal"  # one of `BEINGS`
    health_levels: int = len(LEVELS)
    rested: int = 0  # hours towards the next level that rest heals
    saw_moon: int | None = None  # the night in which the moon last gave it Rage
    calm_form: str | None = None  # the form that a frenzy took it out of
    in_umbra: bool = False
    caught: bool = False  # in the Gauntlet, on its way out of that side

    def shown_to(self, reader: Reader) -> "Sheet":
        """Whoever cannot read it gets a blank one, as badly hurt and on the same side."""
        if reader.reads(self.id):
            return self
        blank = Sheet(self.id, wounds={Harm.LETHAL: self.level}, dead=self.dead, dying=self.dying)
        return replace(blank, in_umbra=self.in_umbra, caught=self.caught)

    def traits_used(self) -> tuple[str, ...]:
        return *self.traits, *self.specialties, *(each.ability for each in self.weapons)

    @property
    def damage(self) -> int:
        return sum(self.wounds.values())

    @property
    def is_down(self) -> bool:
        return self.dead or self.damage >= self.capacity

    @property
    def is_spirit(self) -> bool:
        return self.being == "spirit"

    @property
    def capacity(self) -> int:
        """The damage that brings it down. A spirit's Essence is its pools' sum until it is set."""
        if self.is_spirit:
            return self.base("essence") or max(1, sum(map(self.base, POOLS)))
        return self.health_levels

    @property
    def level(self) -> int:
        return self.level_at(self.damage)

    def level_at(self, damage: int) -> int:
        """From 0 to 7: however many health levels it has, they are spread over the usual ones."""
        if damage >= self.capacity:
            return len(LEVELS)
        return min(ceil(damage * len(LEVELS) / self.capacity), len(LEVELS) - 1)

    @property
    def side(self) -> str:
        return "caught" if self.caught else "umbra" if self.in_umbra else "earth"

    def rolls(self, *traits: str, spirit: str = "willpower") -> tuple[str, ...]:
        """Those traits or, for one that has no body, what takes their place."""
        return (spirit,) if self.is_spirit else traits

    @property
    def in_breed_form(self) -> bool:
        return BREED_FORMS.get(self.breed or "") == self.form

    @property
    def is_as_born(self) -> bool:
        """A homid or a lupus in breed form, who neither regenerates nor fears silver."""
        return self.in_breed_form and self.breed != "metis"

    def base(self, trait: str) -> int:
        return self.traits.get(trait, int(trait in ATTRIBUTES))


def sheet_of(view: View, character: Character) -> Sheet:
    return view.need(Sheet, character.id)


def rating(view: Lookup, sheet: Sheet, trait: str) -> int:
    return max(0, modifiers.rating(view, sheet.id, trait, sheet.base(trait)))


def form_bonus(view: Lookup, sheet: Sheet, trait: str) -> int:
    table = f"form_{trait}"
    has_one = trait in ATTRIBUTES and table in view.game.rule_book.numbers
    return view.number(table, sheet.form) if has_one else 0


def wound_penalty(view: Lookup, sheet: Sheet) -> int:
    if sheet.is_spirit or not sheet.damage:
        return 0
    return view.number("health", LEVELS[min(sheet.level, len(LEVELS) - 1) - 1])


def condition(sheet: Sheet) -> Phrase:
    if sheet.dead or sheet.dying:
        return Phrase("ww.level.dead" if sheet.dead else "ww.level.dying")
    return Phrase(f"ww.level.{LEVELS[sheet.level - 1] if sheet.damage else 'unhurt'}")


def require_points(view: View, character: Character, pool: str, points: int = 1) -> int:
    """Gives how many it has."""
    left = sheet_of(view, character).current.get(pool, 0)
    if left < points:
        raise Refusal(
            "ww.pool.too_few", name=character.name, pool=Phrase(f"ww.trait.{pool}"), left=left
        )
    return left


def spend(draft: Draft, character: Character, pool: str, points: int = 1) -> None:
    sheet, left = sheet_of(draft, character), require_points(draft, character, pool, points)
    draft.put(replace(sheet, current={**sheet.current, pool: left - points}))


def require_awake(view: View, character: Character) -> None:
    if sheet_of(view, character).is_down:
        raise Refusal("fight.cannot_act", name=character.name)


def require_garou(view: View, character: Character) -> Sheet:
    sheet = sheet_of(view, character)
    if sheet.breed is None:
        raise Refusal("ww.sheet.not_garou", name=character.name)
    if sheet.dead:
        raise Refusal("character.dead", name=character.name)
    return sheet
