"""Joining two edits of one text, line by line, so that neither loses what it wrote."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T", bound=Hashable)


class Change(NamedTuple):
    """The old lines from `start` to `end` became the new ones from `first` to `last`."""

    start: int
    end: int
    first: int
    last: int


def merged(base: Sequence[T], mine: Sequence[T], theirs: Sequence[T]) -> tuple[list[T], bool]:
    """A line stays if both kept it, and all that either added goes in, theirs first.

    It also tells whether both rewrote the same line, which someone should then look at.
    """
    added: dict[int, list[T]] = {}
    gone: set[int] = set()
    written_at: dict[int, frozenset[T]] = {}
    for change in changes(base, theirs):
        lines = added[change.start] = list(theirs[change.first : change.last])
        gone.update(range(change.start, change.end))
        written_at |= dict.fromkeys(range(change.start, change.end + 1), frozenset(lines))
    clashed = False
    for change in changes(base, mine):
        lines, replaced = list(mine[change.first : change.last]), range(change.start, change.end)
        there = written_at.get(change.start, frozenset())
        if not there.issuperset(lines):  # as it would if this edit were sent twice
            clashed |= any(base[at] and at in gone for at in replaced)
            added.setdefault(change.start, []).extend(lines)
        gone.update(replaced)
    result: list[T] = []
    for at in range(len(base) + 1):
        result += added.get(at, ())
        if at < len(base) and at not in gone:
            result.append(base[at])
    return result, clashed


def moved(places: Sequence[int], old: Sequence[T], new: Sequence[T]) -> Iterator[int]:
    """Where each of those gaps between the old lines, in order, is among the new ones."""
    ahead, last = changes(old, new)[::-1], Change(0, 0, 0, 0)
    for place in places:
        while ahead and ahead[-1].start < place:
            last = ahead.pop()
        if place >= last.end:
            yield last.last + place - last.end
        else:
            yield min(last.first + place - last.start, last.last)


def changes(old: Sequence[T], new: Sequence[T]) -> list[Change]:
    """A patience diff, since difflib takes the square of a long page's length."""
    found = []
    start = first = 0
    for anchor in (*_anchors(old, new), (len(old), len(new))):
        end, last = anchor
        while start < end and first < last and old[start] == new[first]:
            start, first = start + 1, first + 1
        while start < end and first < last and old[end - 1] == new[last - 1]:
            end, last = end - 1, last - 1
        if start < end or first < last:
            found.append(Change(start, end, first, last))
        start, first = anchor[0] + 1, anchor[1] + 1
    return found


def _anchors(old: Sequence[T], new: Sequence[T]) -> list[tuple[int, int]]:
    """The longest run, in the same order in both, of the written lines that each has only once."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if line and in_new[line] == 1 == in_old[line]}
    ends: list[int] = []  # the lowest that a run of each length can end at
    before: dict[int, int | None] = {}
    for line in old:
        if (at := places.get(line)) is not None:
            length = bisect_left(ends, at)
            before[at] = ends[length - 1] if length else None
            ends[length : length + 1] = [at]
    origins = {line: at for at, line in enumerate(old) if line in places}
    run, at = [], ends[-1] if ends else None
    while at is not None:
        run.append((origins[new[at]], at))
        at = before[at]
    return run[::-1]
