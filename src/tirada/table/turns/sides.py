"""Who still stands in a fight, and whose decision it waits for."""

import msgspec

from tirada.table.cards.fight import Fight, fight_here, fighters
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.system.game import combat_of


class Wait(msgspec.Struct, frozen=True):
    """The table is waiting for a character's player or, if it has none, for the GM."""

    character: Character | None
    reason: str  # a key under `wait`


def fight_waits(view: View) -> list[Wait]:
    """The decision that holds the fight up, if there is one."""
    exchange = combat_of(view).exchange(view) if view.here(Fight) else None
    return [Wait(view.need(Character, exchange.awaited), exchange.reason)] if exchange else []


def foes(view: View, character: Character) -> list[Character]:
    """Those still standing on other sides, that this member knows of."""
    sides = fight_here(view, character).sides
    return [
        each
        for each in fighters(view)
        if sides[each.id] != sides[character.id]
        and view.sees(each)
        and combat_of(view).is_standing(view, each)
    ]


def standing_sides(view: View) -> set[int]:
    sides = fight_here(view).sides
    return {sides[each.id] for each in fighters(view) if combat_of(view).is_standing(view, each)}


def standing_in_sight(view: View) -> dict[int, list[Character]]:
    """By side. What everyone is told of a fight must not depend on who hides in it."""
    sides: dict[int, list[Character]] = {}
    for each in fighters(view):
        if not view.is_hidden(each) and combat_of(view).is_standing(view, each):
            sides.setdefault(fight_here(view).sides[each.id], []).append(each)
    return sides
