"""Deadlines: a reminder, and then the turn is skipped or the standing choice applies."""

from msgspec.structs import replace

from tirada.table import turns, waiting
from tirada.table.draft import Draft, Sources
from tirada.table.events import Entry
from tirada.table.game import Wait
from tirada.table.records import Floor, Scene, Turns
from tirada.table.roll_card import Asks
from tirada.table.state import State
from tirada.table.values import Setting


class Deadline(Setting, frozen=True, tag="deadline"):
    """By scene. Times are in milliseconds."""

    allowed: int
    warning: int  # how long before the end the reminder comes
    awaited: str = ""  # tells one wait from the next
    since: int | None = None  # None while no player is being waited for
    reminded: bool = False

    @property
    def ends(self) -> int | None:
        return None if self.since is None else self.since + self.allowed

    @property
    def due(self) -> int | None:
        if self.ends is None or self.reminded:
            return self.ends
        return self.ends - self.warning


def keep_time(draft: Draft) -> None:
    """Start the clock again whenever the scene begins to wait for something else."""
    deadline = draft.here(Deadline)
    if deadline is None:
        return
    order = draft.all(Turns).get(draft.scene.id)
    waits = _timed(draft)
    awaited = " ".join(f"{wait.reason}:{wait.character.id}" for wait in waits if wait.character)
    if waits and order:
        awaited += f" {order.round}"
    if awaited != deadline.awaited:
        since = draft.sources.now if waits else None
        draft.put(replace(deadline, awaited=awaited, since=since, reminded=False))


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
    waits = _timed(draft)
    names = tuple(dict.fromkeys(wait.character.name for wait in waits if wait.character))
    if waits and not deadline.reminded:
        draft.put(replace(deadline, reminded=True))
        draft.tell("deadline.reminder", names=names)
    else:
        draft.put(replace(deadline, awaited="", since=None))
        if waits:
            draft.tell("deadline.passed", names=names)
            _go_on(draft, waits)
            draft.undoable = True
    keep_time(draft)
    return draft.entry()


def _running(state: State) -> list[tuple[Deadline, int]]:
    return [
        (deadline, deadline.due)
        for deadline in state.all(Deadline).values()
        if deadline.due is not None and not state.all(Scene)[deadline.id].closed
    ]


def _timed(draft: Draft) -> list[Wait]:
    """Only players are timed, and only for what everyone can see them owe."""
    return [
        wait
        for wait in waiting.pending(draft)
        if wait.character
        and wait.character.owner
        and wait.reason != "secret"
        and not draft.is_hidden(wait.character)
    ]


def _go_on(draft: Draft, waits: list[Wait]) -> None:
    for wait in waits:
        if wait.reason == "roll" and wait.character:
            asks = draft.need(Asks, wait.character.id)
            kept = (ask for ask in asks.pending if ask.scene != draft.scene.id or ask.secrecy)
            draft.put(replace(asks, pending=tuple(kept)))
    reasons = {wait.reason for wait in waits}
    if "spotlight" in reasons:
        draft.drop(Floor, draft.scene.id)
        draft.tell("floor.freed")
    if "turn" in reasons:
        turns.move_on(draft)
    elif reasons - {"roll", "spotlight"}:
        turns.settle(draft)
