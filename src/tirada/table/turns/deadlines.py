"""Deadlines: a reminder, and then the turn is skipped or the standing choice applies."""

from collections.abc import Iterable

from msgspec.structs import replace

from tirada.table.cards.fight import Fight
from tirada.table.cards.roll_card import Asks
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.drafting.view import View
from tirada.table.effects import conditions
from tirada.table.model.events import Entry
from tirada.table.model.records import Floor, Scene, Turns
from tirada.table.model.state import State
from tirada.table.model.values import Scope, Setting, Value
from tirada.table.system.game import combat_of
from tirada.table.turns import floor, turn_order, waiting
from tirada.table.turns.sides import Wait

SECONDS = {"s": 1, "min": 60, "h": 3_600, "d": 86_400}


class Clock(Value, frozen=True):
    """Each thing that is awaited of a player has its own, so nobody's answer moves another's."""

    awaited: str  # tells one wait from the next
    since: int
    reminded: bool = False


class Deadline(Setting, frozen=True, tag="deadline"):
    """By scene. Times are in milliseconds."""

    scope = Scope.SCENE
    allowed: int
    warning: int  # how long before the end the reminder comes
    # The oldest clock. `since` is None while no player is being waited for.
    awaited: str = ""
    since: int | None = None
    reminded: bool = False
    later: tuple[Clock, ...] = ()
    skipped: tuple[str, ...] = ()  # the characters who have lost a turn since anyone last played
    paused: bool = False

    @property
    def clocks(self) -> tuple[Clock, ...]:
        if self.since is None:
            return ()
        return Clock(self.awaited, self.since, self.reminded), *self.later

    def with_clocks(self, clocks: Iterable[Clock]) -> "Deadline":
        ordered = sorted(clocks, key=lambda clock: clock.since)
        if not ordered:
            return replace(self, awaited="", since=None, reminded=False, later=())
        first, later = ordered[0], tuple(ordered[1:])
        return replace(
            self, awaited=first.awaited, since=first.since, reminded=first.reminded, later=later
        )

    def due(self, clock: Clock) -> int:
        """When its reminder comes or, after that, its end."""
        return clock.since + self.allowed - (0 if clock.reminded else self.warning)


def keep_time(draft: Draft) -> None:
    """Start a clock for each new wait, and stop those whose wait is over."""
    deadline = draft.here(Deadline)
    if deadline is None:
        return
    if deadline.skipped and _someone_played(draft):
        deadline = replace(deadline, skipped=(), paused=False)
    running = {clock.awaited: clock for clock in deadline.clocks}
    awaited = () if deadline.paused else _timed(draft)
    now = draft.sources.now
    draft.put(deadline.with_clocks(running.get(each) or Clock(each, now) for each in awaited))


def ends_for(view: View) -> int | None:
    """When this member's time is up or, if nothing is awaited of them, when the first one's is."""
    deadline = view.here(Deadline)
    if deadline is None or deadline.since is None:
        return None
    waits = _timed(view)
    own = (
        clock.since
        for clock in deadline.clocks
        if clock.awaited in waits and waiting.is_owed_by(view, waits[clock.awaited], view.member)
    )
    return next(own, deadline.since) + deadline.allowed


def due_at(state: State) -> int | None:
    """When `tick` next has something to do."""
    if not state.all(Deadline):
        return None
    return min((due for _, due in _running(state)), default=None)


def tick(state: State, sources: Sources) -> Entry | None:
    """Act on one deadline that has come due. Call it again until it gives nothing."""
    deadline = next((each for each, due in _running(state) if due <= sources.now), None)
    if deadline is None:
        return None
    draft = Draft(state, waiting.TIMEKEEPER, state.all(Scene)[deadline.id], sources)
    due = [clock for clock in deadline.clocks if deadline.due(clock) <= sources.now]
    reminders = [clock for clock in due if not clock.reminded]
    due = reminders or due
    timed = _timed(draft)
    waits = [timed[clock.awaited] for clock in due if clock.awaited in timed]
    others = [clock for clock in deadline.clocks if clock not in due]
    draft.put(deadline.with_clocks(others + [replace(each, reminded=True) for each in reminders]))
    names = tuple(dict.fromkeys(wait.character.name for wait in waits if wait.character))
    if waits and reminders:
        draft.tell("deadline.reminder", names=names)
    elif waits:
        draft.tell("deadline.passed", names=names)
        _go_on(draft, waits)
        draft.undoable = True
        conditions.end_spent(draft)
        turn_order.announce_victory(draft)
    keep_time(draft)
    return draft.entry()


def _running(state: State) -> list[tuple[Deadline, int]]:
    return [
        (deadline, deadline.due(clock))
        for deadline in state.all(Deadline).values()
        for clock in deadline.clocks
        if not state.all(Scene)[deadline.id].closed
    ]


def _timed(view: View) -> dict[str, Wait]:
    """By `Clock.awaited`. Only players are timed, and only for what everyone can see them owe."""
    order = view.all(Turns).get(view.scene.id)
    timed = {}
    for wait in waiting.pending(view):
        character = wait.character
        if not (character and character.owner) or view.is_hidden(character):
            continue
        if wait.reason in ("roll", "spotlight"):
            timed[f"{wait.reason}:{character.id}"] = wait
        elif order and wait.reason != "secret":
            timed[f"{wait.reason}:{character.id} {order.round}"] = wait
    return timed


def _someone_played(draft: Draft) -> bool:
    """In the open, since a clock that started again would give a whisper away."""
    moved = draft.all(Turns).get(draft.scene.id) != draft.state.get(Turns, draft.scene.id)
    return draft.member is not waiting.TIMEKEEPER and (moved or bool(draft.open_posts()))


def _go_on(draft: Draft, waits: list[Wait]) -> None:
    for wait in waits:
        if wait.reason == "roll" and wait.character:
            asks = draft.need(Asks, wait.character.id)
            kept = (ask for ask in asks.pending if ask.scene != draft.scene.id or ask.secrecy)
            draft.put(replace(asks, pending=tuple(kept)))
        elif wait.reason == "spotlight" and wait.character:
            floor.stop_awaiting(draft, [wait.character.id])
    reasons = {wait.reason for wait in waits}
    if "spotlight" in reasons and all(it.reason != "spotlight" for it in _timed(draft).values()):
        draft.drop(Floor, draft.scene.id)
        draft.tell("floor.freed")
    if "turn" in reasons:
        _skip_turn(draft)
    elif reasons - {"roll", "spotlight"}:
        turn_order.settle(draft)


def _skip_turn(draft: Draft) -> None:
    """Once everyone in the order has lost a turn, nobody is there, and the clocks stop."""
    deadline = draft.need(Deadline, draft.scene.id)
    skipped = tuple(dict.fromkeys((*deadline.skipped, turn_order.turns_here(draft).current)))
    turn_order.move_on(draft)
    is_deserted = all(
        each.id in skipped
        for each in draft.characters_of(turn_order.turns_here(draft).order)
        if each.owner and (not draft.here(Fight) or combat_of(draft).can_act(draft, each))
    )
    paused = is_deserted and bool(_timed(draft))
    draft.put(replace(deadline, skipped=skipped, paused=paused))
    if paused:
        draft.tell("deadline.paused")


def duration(seconds: int) -> str:
    unit = next(unit for unit in reversed(SECONDS) if seconds % SECONDS[unit] == 0)
    return f"{seconds // SECONDS[unit]} {unit}"
