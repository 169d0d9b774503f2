"""A combatant's actions in a turn, and their penalty."""

from msgspec.structs import replace

from tirada.games.cthulhutech.rules.bodies import (
    Level,
    Mech,
    Person,
    at_level,
    is_conscious,
    level_of,
    rating,
    trait,
)
from tirada.language import Refusal
from tirada.table.cards.fight import is_seen_fighting
from tirada.table.drafting.draft import Draft
from tirada.table.effects import modifiers
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.model.values import Record, Scope
from tirada.table.secrecy.reader import Reader


class Stance(Record, frozen=True, tag="ct.stance"):
    """By character, while it is in a fight."""

    scope = Scope.CHARACTER
    declared: int = 1  # stays from turn to turn
    fixed: int = 0  # this turn's number, once an attack or a defence has fixed it
    used: int = 0

    def shown_to(self, reader: Reader) -> "Stance | None":
        """Anyone can tell that a turn is over."""
        if not is_seen_fighting(reader, self.id):
            return None
        if reader.reads(self.id):
            return self
        is_spent = not actions_left(reader, reader.need(Character, self.id))
        return Stance(self.id, used=1) if is_spent else None


def stance_of(view: Lookup, character: Character) -> Stance:
    return view.get(Stance, character.id) or Stance(character.id)


def can_act(view: Lookup, character: Character) -> bool:
    """A machine needs a pilot, and the pilot of a wreck is out of the fight until they leave it."""
    if character.vehicle:
        return False
    person = view.need(Person, character.id)
    wrecked = person.mech and level_of(view, view.need(Mech, person.mech)) is Level.DEAD
    return is_conscious(view, person) and not wrecked


def most_actions(view: Lookup, character: Character) -> int:
    person = view.need(Person, character.id)
    most = trait(view, person, "actions") + modifiers.extra_actions(view, person.id)
    if person.mech:
        mech = view.need(Mech, person.mech)
        most += rating(view, mech, "actions")
        most = min(most, at_level(view, mech, "actions", most))
    return max(1, min(most, at_level(view, person, "actions", most)))


def declared(view: Lookup, character: Character) -> int:
    stance = stance_of(view, character)
    return stance.fixed or min(stance.declared, most_actions(view, character))


def actions_left(view: Lookup, character: Character) -> int:
    """A wound taken in mid-turn can cut them, though the penalty stays."""
    usable = min(declared(view, character), most_actions(view, character))
    return max(0, usable - stance_of(view, character).used)


def penalty(view: Lookup, actions: int) -> int:
    row = ("one", "two", "three")[min(actions, 3) - 1]
    more = max(0, actions - 3) * view.number("action_penalty", "each_more")
    return view.number("action_penalty", row) + more


def fix(draft: Draft, character: Character) -> Stance:
    return draft.put(replace(stance_of(draft, character), fixed=declared(draft, character)))


def spend_action(draft: Draft, character: Character) -> None:
    if not actions_left(draft, character):
        raise Refusal("fight.no_actions", name=character.name)
    stance = fix(draft, character)
    draft.put(replace(stance, used=stance.used + 1))
