"""A combatant's turn: split actions, Rage actions, and what it may do only once."""

from typing import Self

from msgspec.structs import replace

from tirada.games.werewolf.rules.sheet import require_points, sheet_of, spend
from tirada.language import Refusal
from tirada.table.cards.fight import fight_of, is_seen_fighting
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import modifiers
from tirada.table.model.records import Character
from tirada.table.model.values import Record
from tirada.table.secrecy.reader import Reader

MOST_ACTIONS = 10
_AT_ODDS = {"rage": "gnosis", "gnosis": "rage"}


class Stance(Record, frozen=True, tag="ww.stance"):
    """By character, while it is in a fight. Its last three fields outlast the turn."""

    declared: int = 1
    rage: int = 0  # actions bought, which come after the declared ones
    granted: int = 0  # those that its modifiers add to them, or take away
    used: int = 0
    passed: bool = False
    recalled: bool = False  # someone has acted since it passed
    once: tuple[str, ...] = ()  # of willpower, regenerate, move, speech, fall, rage and gnosis
    words: int = 0
    loaded: tuple[str, ...] = ()  # firearms that take this turn to load
    prone: bool = False
    unready: tuple[str, ...] = ()  # weapons that it failed to ready
    crossing: int = 0  # turns until it is through the Gauntlet

    @property
    def left(self) -> int:
        return max(0, self.declared + self.rage + self.granted - self.used)

    @property
    def penalty(self) -> int:
        """The dice that its next action loses."""
        return self.declared + self.used if 1 < self.declared > self.used else 0

    def ready_for(self, dice: int) -> "Stance":
        """Split actions that would leave that pool no dice give way to one bought with Rage."""
        is_blocked = self.rage + self.granted > 0 and self.penalty and self.penalty >= dice
        return replace(self, used=self.declared) if is_blocked else self

    def dice_of_each_action(self, dice: int) -> list[int]:
        """What is left of that pool for each of its remaining actions."""
        stance, found = self, []
        while (stance := stance.ready_for(dice)).left > 0:
            found.append(dice - stance.penalty)
            stance = replace(stance, used=stance.used + 1)
        return found

    def shown_to(self, reader: Reader) -> Self | None:
        return self if is_seen_fighting(reader, self.id) else None


def stance_of(view: View, character: Character) -> Stance:
    stance = view.get(Stance, character.id) or Stance(character.id)
    return replace(stance, granted=modifiers.extra_actions(view, character.id))


def spend_action(draft: Draft, character: Character, dice: int | None = None) -> None:
    """`dice` is the whole pool of the action, if it has a roll."""
    stance = stance_of(draft, character)
    stance = stance if dice is None else stance.ready_for(dice)
    if not stance.left:
        raise Refusal("fight.no_actions", name=character.name)
    draft.put(replace(stance, used=stance.used + 1))
    fight = fight_of(draft, character)
    for id in fight.sides if fight else ():
        other = draft.all(Stance).get(id)
        if other and other.passed and id != character.id:
            draft.put(replace(draft.need(Stance, id), recalled=True))


def do_once(draft: Draft, character: Character, what: str) -> None:
    """Outside a fight nobody counts turns, so there is nothing to hold it to."""
    if fight_of(draft, character):
        stance = stance_of(draft, character)
        if what in stance.once:
            raise Refusal(f"ww.once.{what}", name=character.name)
        draft.put(replace(stance, once=(*stance.once, what)))


def require_willpower(view: View, character: Character) -> None:
    """A point that it could spend now."""
    require_points(view, character, "willpower")
    if fight_of(view, character) and "willpower" in stance_of(view, character).once:
        raise Refusal("ww.once.willpower", name=character.name)


def spend_willpower(draft: Draft, character: Character) -> None:
    spend(draft, character, "willpower")
    do_once(draft, character, "willpower")


def require_free(view: View, character: Character, pool: str) -> None:
    """Rage and Gnosis are not both used in one turn of a fight."""
    if fight_of(view, character) and _AT_ODDS.get(pool) in stance_of(view, character).once:
        raise Refusal(f"ww.once.{_AT_ODDS[pool]}", name=character.name)


def mark_used(draft: Draft, character: Character, pool: str) -> None:
    stance = stance_of(draft, character)
    if pool in _AT_ODDS and pool not in stance.once and fight_of(draft, character):
        draft.put(replace(stance, once=(*stance.once, pool)))


def use(draft: Draft, character: Character, pool: str, points: int = 0) -> None:
    """Spend that many points of it or, with none, roll it."""
    require_free(draft, character, pool)
    mark_used(draft, character, pool)
    if points:
        spend(draft, character, pool, points)


def rage_allowed(view: View, character: Character) -> int | None:
    """How many actions it may buy in a turn, where there is a limit."""
    if view.rule("rage_limit") == "none":
        return None
    return (sheet_of(view, character).base("rage") + 1) // 2


def could_buy(view: View, character: Character) -> bool:
    stance, allowed = stance_of(view, character), rage_allowed(view, character)
    if {"speech", "gnosis"} & set(stance.once) or not sheet_of(view, character).current.get("rage"):
        return False
    return allowed is None or stance.rage < allowed
