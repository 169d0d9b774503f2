"""A table's state, which is a fold over its log."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeVar, cast

import msgspec
from msgspec.structs import replace

from tirada.table.events import Dropped, Entry, Key, Posted, Put, Revised, Undone
from tirada.table.posts import Picture, Prose
from tirada.table.tags import decode_by_tag
from tirada.table.values import AnyRecord, Record, Value

if TYPE_CHECKING:
    from tirada.table.game import Game

R = TypeVar("R", bound=Record)

UNDO_DEPTH = 100
"""How many steps a table remembers, so that a snapshot does not grow with the log."""

_SMALL_WINDOW = -10  # raw deflate with a 1 kB window, which is quick to set up
_earlier_records = msgspec.json.Decoder(
    tuple[tuple[Key, AnyRecord | None], ...], dec_hook=decode_by_tag
)


class Step(Value, frozen=True):
    """What it takes to undo one entry."""

    entry: str
    scene: str | None
    # As objects, these seldom wanted records would be most of an open table's memory.
    packed: bytes
    reads: tuple[Key, ...]
    posts: tuple[str, ...]
    revisions: tuple[Revised, ...]

    @property
    def before(self) -> tuple[tuple[Key, AnyRecord | None], ...]:
        """Each record that the entry changed, as it was."""
        return _earlier_records.decode(zlib.decompress(self.packed, _SMALL_WINDOW))


def _pack(before: Iterable[tuple[Key, AnyRecord | None]]) -> bytes:
    return zlib.compress(msgspec.json.encode(tuple(before)), level=1, wbits=_SMALL_WINDOW)


@dataclass(frozen=True, slots=True)
class State:
    """Immutable. `records[tag]` stays the same object until a record with that tag changes."""

    game: Game
    records: Mapping[str, Mapping[str, AnyRecord]] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()

    def get(self, kind: type[R], id: str) -> R | None:
        return self.all(kind).get(id)

    def all(self, kind: type[R]) -> Mapping[str, R]:
        return cast("Mapping[str, R]", self.records.get(tag_of(kind), {}))


def _tag_of(kind: type[AnyRecord]) -> str:
    return cast("str", cast("type[Record]", kind).__struct_config__.tag)


# Every look-up of a record starts here.
tag_of = cast("Callable[[type[AnyRecord]], str]", cache(_tag_of))


def key_of(record: AnyRecord) -> Key:
    return tag_of(type(record)), record.id


def evolve(state: State, entry: Entry) -> State:
    touched: dict[str, dict[str, AnyRecord]] = {}
    before: dict[Key, AnyRecord | None] = {}
    steps = state.steps
    for event in entry.events:
        if isinstance(event, Undone):
            steps = _without(steps, event.entry)
        elif isinstance(event, Put | Dropped):
            tag, id = key = key_of(event.record) if isinstance(event, Put) else event.key
            if tag not in touched:
                touched[tag] = dict(state.records.get(tag, {}))
            old = touched[tag].get(id)
            if isinstance(event, Put):
                touched[tag][id] = record = event.record
            else:
                record = touched[tag].pop(id)
            if record.undoable:
                before.setdefault(key, old)
    if entry.undoable:
        steps = (*steps[1 - UNDO_DEPTH :], _step(entry, before))
    if not touched and steps is state.steps:
        return state
    return State(state.game, {**state.records, **touched}, steps)


@lru_cache(maxsize=4096)
def _shared(reads: tuple[Key, ...]) -> tuple[Key, ...]:
    """A member's rolls read the same records each time, so their steps can hold one tuple."""
    return reads


def _step(entry: Entry, before: dict[Key, AnyRecord | None]) -> Step:
    posts = [event.post for event in entry.events if isinstance(event, Posted)]
    return Step(
        entry.id,
        entry.scene,
        _pack(before.items()),
        _shared(entry.reads),
        tuple(post.id for post in posts if not isinstance(post.card, Prose | Picture)),
        tuple(event for event in entry.events if isinstance(event, Revised) and event.was),
    )


def _without(steps: tuple[Step, ...], entry: str) -> tuple[Step, ...]:
    """Forget a step. A later one that overwrote its work inherits what stood before both."""
    kept: list[Step] = []
    inherited: dict[Key, AnyRecord | None] = {}
    for step in steps:
        if step.entry == entry:
            inherited = dict(step.before)
        elif inherited:
            packed = _pack((key, inherited.pop(key, old)) for key, old in step.before)
            kept.append(replace(step, packed=packed))
        else:
            kept.append(step)
    return tuple(kept)
