"""Entries, posts and snapshots as JSON. Bad data raises `msgspec.DecodeError`."""

from collections.abc import Callable

import msgspec

from tirada.table.events import FORMAT, Entry
from tirada.table.game import Game
from tirada.table.posts import Post
from tirada.table.state import State, tag_of
from tirada.table.steps import Steps
from tirada.table.tags import decode_by_tag
from tirada.table.values import AnyRecord, Value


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
    entry = _entries.decode(data)
    if entry.format > FORMAT:
        raise msgspec.DecodeError(f"entry format {entry.format} is newer than {FORMAT}")
    return entry


def decode_post(data: bytes | str) -> Post:
    return _posts.decode(data)


def encode_state(state: State) -> bytes:
    records = tuple(record for by_id in state.records.values() for record in by_id.values())
    return _encoder.encode(_Snapshot(FORMAT, records, state.steps))


def decode_state(game: Game, data: bytes | str) -> State:
    snapshot = _snapshots.decode(data)
    if snapshot.format != FORMAT:
        raise msgspec.DecodeError(f"snapshot format {snapshot.format} is not {FORMAT}")
    records: dict[str, dict[str, AnyRecord]] = {}
    for record in snapshot.records:
        records.setdefault(tag_of(type(record)), {})[record.id] = record
    return State(game, records, snapshot.steps)
