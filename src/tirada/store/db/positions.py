"""Where a post stands in its table: by its entry's seq, and then its place in that entry."""

_POSITION_BITS = 20


def last_position(seq: int) -> int:
    """Every post made by the entries up to `seq` stands at or before this position."""
    return ((seq + 1) << _POSITION_BITS) - 1


def seq_at(position: int) -> int:
    """Of the entry that put a post at that position."""
    return position >> _POSITION_BITS


def position_of(seq: int, index: int) -> int:
    return seq << _POSITION_BITS | index
