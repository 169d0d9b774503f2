"""Logs in plain text, where each message starts with a line that holds its time."""

import re
from collections.abc import Iterable, Iterator

from tirada.formats.logs.messages import LONGEST_TEXT, Unreadable


def sections(
    lines: Iterable[str], header: re.Pattern[str], after: str | None = None
) -> Iterator[tuple[re.Match[str], list[str]] | Unreadable]:
    """Each header with the lines below it. With `after`, that line stands between messages."""
    found: re.Match[str] | None = None
    below: list[str] = []
    length = 0
    for line in lines:
        is_between = line.strip() == after
        starts = None if after and found else header.match(line)
        if starts or is_between:
            if found:
                yield found, below
            found, below, length = starts, [], 0
        elif not found:
            if line.strip():
                yield Unreadable(line)
        elif length <= 2 * LONGEST_TEXT:  # it will be turned down anyway
            below.append(line.rstrip())
            length += len(line) + 1
    if found:
        yield found, below
