"""A table's state, which is a fold over its log."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import msgspec
from msgspec.structs import replace

from tirada.table.model.erasure import without_name
from tirada.table.model.events import Anonymised, Dropped, Entry, Key, Put, Undone
from tirada.table.model.references import resolved
from tirada.table.model.ruleset import Ruleset
from tirada.table.model.undo_history import Steps, step_of
from tirada.table.model.values import AnyRecord, Record

R = TypeVar("R", bound=Record)

Records: TypeAlias = Mapping[str, Mapping[str, Any]]
"""By tag and then by id. Each is of the class that has that tag."""


class Memo(dict[str, Any]):
    """What the gate last worked out for each reader. It is no part of a state's value."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memo)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[type[Memo], tuple[()]]:
        return Memo, ()


class State(msgspec.Struct, frozen=True):
    """Immutable. `records[tag]` stays the same object until a record with that tag changes."""

    game: Ruleset
    records: Records = msgspec.field(default_factory=dict)
    steps: Steps = Steps()
    known_to: str | None = None  # the member that the gate has filtered it for
    memo: Memo = msgspec.field(default_factory=Memo)

    def get(self, kind: type[R], id: str) -> R | None:
        records = self.records.get(tag_of(kind))
        return records.get(id) if records else None

    def all(self, kind: type[R]) -> Mapping[str, R]:
        return self.records.get(tag_of(kind), {})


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
            steps = steps.without(event.entry)
        elif isinstance(event, (Put, Dropped)):
            tag, id = key = key_of(event.record) if isinstance(event, Put) else event.key
            if tag not in touched:
                touched[tag] = dict(state.records.get(tag, {}))
            old = touched[tag].get(id)
            if isinstance(event, Put):
                touched[tag][id] = record = resolved(event.record, old, entry.events)
            else:
                record = touched[tag].pop(id)
            if record.undoable:
                before.setdefault(key, old)
        elif isinstance(event, Anonymised):
            everything = {**state.records, **touched}
            touched = {tag: without_name(dict(each), event) for tag, each in everything.items()}
            steps = Steps.of(without_name(tuple(steps.newest_first()), event))
    if entry.undoable:
        steps = steps.plus(step_of(entry, before))
    if touched:
        return replace(state, records={**state.records, **touched}, steps=steps)
    return state if steps is state.steps else replace(state, steps=steps)
