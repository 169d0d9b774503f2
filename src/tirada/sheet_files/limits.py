"""How much of a file is read."""

import re
from collections.abc import Iterable

from tirada.language import phrase
from tirada.sheet_files.written.markup import plain
from tirada.table.system.sheet_io import Omission

MOST_LINES = 3_000
MOST_CHARACTERS = 100_000
LONGEST_LINE = 3_000
MOST_FINDINGS = 1_000

# For documents that are not text.
MOST_SECONDS = 20
MOST_UNPACKED_MEGABYTES = 50
MOST_PAGES = 20
MOST_WORDS = 20_000

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")


def within_limits(parts: Iterable[str]) -> tuple[list[list[str]], list[Omission]]:
    """Each part's lines, without their markup, and what was not read."""
    kept: list[list[str]] = []
    unread: list[Omission] = []
    lines, characters = MOST_LINES, MOST_CHARACTERS
    for part in parts:
        kept.append([])
        for match in _LINE.finditer(part):
            line = match[0].rstrip()
            if lines <= 0 or characters < 0:
                reason = phrase("sheet_file.too_long", lines=MOST_LINES, characters=MOST_CHARACTERS)
                return kept, [*unread, Omission(line, reason)]
            lines -= 1
            if len(line) > LONGEST_LINE:
                unread.append(Omission(line, phrase("sheet_file.long_line", limit=LONGEST_LINE)))
            else:
                kept[-1].append(plain(line)[: 2 * LONGEST_LINE])
                characters -= len(kept[-1][-1])
    return kept, unread
