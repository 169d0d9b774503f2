"""Cutting a written sheet into as many lines as are read."""

import re
from collections.abc import Iterable

from tirada.formats.sheets.limits import LONGEST_LINE, MOST_CHARACTERS, MOST_LINES
from tirada.formats.sheets.written.markup import plain
from tirada.language import phrase
from tirada.table.system.sheet_io import Omission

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
