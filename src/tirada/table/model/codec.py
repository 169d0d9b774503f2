"""Entries, posts and snapshots as JSON. Bad data raises `msgspec.DecodeError`."""

from collections.abc import Callable

import msgspec

from tirada.table.model.events import FORMAT, Entry
from tirada.table.model.posts import Post
from tirada.table.model.ruleset import Ruleset
from tirada.table.model.state import State, tag_of
from tirada.table.model.tags import decode_by_tag
from tirada.table.model.undo_history import Steps
from tirada.table.model.values import AnyRecord, Value


class NewerData(msgspec.DecodeError):
    """A later release wrote it, and reading it here could lose or reveal something."""


class _Stamp(msgspec.Struct):
    """All that can be read of an entry in any format."""

    format: int


class _Snapshot(Value, frozen=True):
    format: int
    records: tuple[AnyRecord, ...]
    steps: Steps


_encoder = msgspec.json.Encoder()
_entries = msgspec.json.Decoder(Entry, dec_hook=decode_by_tag)
_posts = msgspec.json.Decoder(Post, dec_hook=decode_by_tag)
_snapshots = msgspec.json.Decoder(_Snapshot, dec_hook=decode_by_tag)

encode: Callable[[Entry | Post], bytes] = _encoder.encode


def decode_entry(data: bytes | str) -> Entry:
    try:
        entry = _entries.decode(data)
    except msgspec.ValidationError as error:
        if "unknown field" in str(error) or msgspec.json.decode(data, type=_Stamp).format > FORMAT:
            raise NewerData(str(error)) from error
        raise
    if entry.format > FORMAT:
        raise NewerData(f"entry format {entry.format} is newer than {FORMAT}")
    return entry


def decode_post(data: bytes | str) -> Post:
    return _posts.decode(data)


def encode_state(state: State) -> bytes:
    records = tuple(record for by_id in state.records.values() for record in by_id.values())
    return _encoder.encode(_Snapshot(FORMAT, records, state.steps))


def decode_state(game: Ruleset, data: bytes | str) -> State:
    snapshot = _snapshots.decode(data)
    if snapshot.format > FORMAT:
        raise msgspec.DecodeError(f"snapshot format {snapshot.format} is newer than {FORMAT}")
    records: dict[str, dict[str, AnyRecord]] = {}
    for record in snapshot.records:
        records.setdefault(tag_of(type(record)), {})[record.id] = record
    return State(game, records, snapshot.steps)
