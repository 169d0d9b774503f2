"""Rolls of d10s that are simply added up, with their modifiers."""

from typing import NamedTuple

from tirada.dice.result import Part, Roll
from tirada.dice.tally import add_up
from tirada.language import phrase
from tirada.table.cards.effects import Aspect, Occasion
from tirada.table.drafting.draft import Draft
from tirada.table.effects import conditions, modifiers
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character


class Sum(NamedTuple):
    roller: str
    occasion: Occasion
    pool: tuple[Part, ...]
    bonuses: tuple[Part, ...]

    @property
    def dice(self) -> int:
        return sum(part.value for part in self.pool)

    @property
    def bonus(self) -> int:
        return sum(part.value for part in self.bonuses)

    def throw(self, draft: Draft) -> Roll:
        conditions.count_roll(draft, self.roller, self.occasion)
        return add_up(draft.dice, self.pool, self.bonuses)


def modified(
    view: Lookup,
    id: str,
    occasion: Occasion,
    pool: tuple[Part, ...],
    bonuses: tuple[Part, ...] = (),
) -> Sum:
    """A sum has no difficulty, so what would raise one comes off the total."""
    found = modifiers.modifiers_for(view, id, occasion)
    harder = (Part(it.label, -it.value) for it in modifiers.parts(found, Aspect.DIFFICULTY))
    bonuses += (*modifiers.parts(found, Aspect.TOTAL), *harder)
    return Sum(id, occasion, pool + modifiers.parts(found, Aspect.DICE), bonuses)


def initiative_roll(
    draft: Draft, character: Character, occasion: Occasion, traits: tuple[Part, ...]
) -> Roll:
    return modified(draft, character.id, occasion, (Part(phrase("roll.dice"), 1),), traits).throw(
        draft
    )
