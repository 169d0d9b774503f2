"""The two sides of the Gauntlet."""

from msgspec.structs import replace

from tirada.dice.result import Outcome, Roll
from tirada.games.werewolf.rules.sheet import sheet_of
from tirada.games.werewolf.rules.stance import Stance, stance_of
from tirada.language import Refusal, phrase
from tirada.table.cards.fight import fight_of
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.model.values import Record, Scope

RATINGS = 2, 9
_PACES = {1: "slow", 2: "quick"}  # by successes. With more it is instant


class Gauntlet(Record, frozen=True, tag="ww.gauntlet"):
    """By scene."""

    scope = Scope.SCENE
    rating: int


def gauntlet(view: View) -> int:
    found = view.here(Gauntlet)
    return found.rating if found else view.number("rolls", "gauntlet")


def can_reach(view: View, attacker: Character, target: Character) -> bool:
    return sheet_of(view, attacker).side == sheet_of(view, target).side != "caught"


def require_reach(view: View, attacker: Character, target: Character) -> None:
    if not can_reach(view, attacker, target):
        raise Refusal("ww.umbra.apart", attacker=attacker.name, target=target.name)


def step(draft: Draft, character: Character, roll: Roll) -> None:
    """Outside a fight the time is only told. In one, it is counted in turns."""
    pace = _PACES.get(roll.total)
    if roll.outcome is Outcome.BOTCH:
        draft.put(replace(sheet_of(draft, character), caught=True))
        draft.tell("ww.umbra.caught", name=character)
    elif not roll.total:
        draft.tell("ww.umbra.failed", name=character)
    elif pace and fight_of(draft, character):
        turns = draft.number("crossing", pace)
        draft.put(replace(stance_of(draft, character), crossing=turns))
        draft.tell("ww.umbra.crossing", name=character, turns=turns)
    else:
        cross(draft, character, pace or "instant")


def cross(draft: Draft, character: Character, pace: str = "") -> None:
    place(draft, character, not sheet_of(draft, character).in_umbra, pace)


def place(draft: Draft, character: Character, in_umbra: bool, pace: str = "") -> None:
    draft.put(replace(sheet_of(draft, character), in_umbra=in_umbra, caught=False))
    if (held := draft.get(Stance, character.id)) and held.crossing:
        draft.put(replace(held, crossing=0))
    key = "ww.umbra.entered" if in_umbra else "ww.umbra.left"
    draft.tell(key, name=character, time=phrase(f"ww.umbra.{pace}") if pace else "")
