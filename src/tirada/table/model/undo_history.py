"""The last entries that can be undone, with what it takes to undo each."""

import zlib
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, islice

import msgspec
from msgspec.structs import replace

from tirada.table.model.events import Entry, Key, Posted, Revised
from tirada.table.model.posts import Picture, Prose
from tirada.table.model.tags import decode_by_tag
from tirada.table.model.values import AnyRecord, Value

UNDO_DEPTH = 100
"""How many steps a table remembers, so that a snapshot does not grow with the log."""

_STEPS_IN_A_PACK = 10


class Step(Value, frozen=True):
    entry: str
    scene: str | None
    before: tuple[tuple[Key, AnyRecord | None], ...]  # each record that it changed, as it was
    reads: tuple[Key, ...]
    posts: tuple[str, ...]
    revisions: tuple[Revised, ...]


def step_of(entry: Entry, before: dict[Key, AnyRecord | None]) -> Step:
    posts, revisions = [], []
    for event in entry.events:
        if isinstance(event, Posted) and not isinstance(event.post.card, (Prose, Picture)):
            posts.append(event.post.id)
        elif isinstance(event, Revised) and event.was:
            revisions.append(event)
    changed = tuple(before.items())
    return Step(entry.id, entry.scene, changed, entry.reads, tuple(posts), tuple(revisions))


class Steps(Value, frozen=True):
    """As objects, these seldom wanted steps would be most of an open table's memory.

    So all but the latest are compressed, several to a pack: steps resemble each other, which
    makes that both smaller and quicker than compressing each.
    """

    packs: tuple[bytes, ...] = ()  # oldest first
    loose: tuple[Step, ...] = ()  # those that came after, oldest first
    depth: int = 0  # how many are remembered: the oldest pack may hold some that are not

    @classmethod
    def of(cls, newest_first: Sequence[Step]) -> "Steps":
        return reduce(cls.plus, reversed(newest_first), cls())

    def newest_first(self) -> Iterator[Step]:
        packed = (step for pack in reversed(self.packs) for step in reversed(_unpack(pack)))
        return islice(chain(reversed(self.loose), packed), self.depth)

    def plus(self, step: Step) -> "Steps":
        packs, loose = self.packs, (*self.loose, step)
        while len(loose) >= _STEPS_IN_A_PACK:
            packs = (*packs, _pack(loose[:_STEPS_IN_A_PACK]))[-UNDO_DEPTH // _STEPS_IN_A_PACK :]
            loose = loose[_STEPS_IN_A_PACK:]
        return Steps(packs, loose, min(self.depth + 1, UNDO_DEPTH))

    def without(self, entry: str) -> "Steps":
        """Forget a step. A later one that overwrote its work inherits what stood before both."""
        later: list[Step] = []
        for step in self.newest_first():
            if step.entry == entry:
                break
            later.append(step)
        else:
            return self
        packs, loose = self.packs, self.loose
        while len(loose) <= len(later):
            packs, loose = packs[:-1], _unpack(packs[-1]) + loose
        kept, inherited = list(loose[: -len(later) - 1]), dict(step.before)
        for other in reversed(later):
            before = tuple((key, inherited.pop(key, old)) for key, old in other.before)
            kept.append(replace(other, before=before))
        return Steps(packs, tuple(kept), self.depth - 1)


_decoder = msgspec.json.Decoder(tuple[Step, ...], dec_hook=decode_by_tag)


def _pack(steps: tuple[Step, ...]) -> bytes:
    return zlib.compress(msgspec.json.encode(steps), level=1)


def _unpack(pack: bytes) -> tuple[Step, ...]:
    return _decoder.decode(zlib.decompress(pack))
