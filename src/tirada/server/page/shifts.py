"""What differs between two states of a table, worked out once for all of its screens."""

import msgspec

from tirada.table.roll_card import LastRoll
from tirada.table.state import Records, tag_of

_ROLLS = tag_of(LastRoll)


class Shift(msgspec.Struct, frozen=True):
    before: Records
    after: Records
    tags: list[str]
    # Each roller's last roll and the one before, when that is all that has changed.
    rolls: list[tuple[LastRoll, LastRoll | None]] | None


_latest = Shift({}, {}, [], None)


def shift_between(before: Records, after: Records) -> Shift:
    global _latest
    if _latest.before is not before or _latest.after is not after:
        tags = [tag for tag, records in after.items() if records is not before.get(tag)]
        _latest = Shift(before, after, tags, _rolls(before, after) if tags == [_ROLLS] else None)
    return _latest


def _rolls(before: Records, after: Records) -> list[tuple[LastRoll, LastRoll | None]] | None:
    """None if one is gone, or is of a contest, where two rollers share a post."""
    earlier, rolls = before.get(_ROLLS, {}), []
    for id, last in after[_ROLLS].items():
        if last is not (old := earlier.get(id)):
            if last.attempt.rival or (old and old.attempt.rival):
                return None
            rolls.append((last, old))
    return rolls if earlier.keys() <= after[_ROLLS].keys() else None
