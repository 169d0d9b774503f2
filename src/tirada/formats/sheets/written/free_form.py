"""A written sheet for a table with no game: each `name: value` or `name 3` makes a field."""

import re
from collections.abc import Iterable, Iterator

from tirada.formats.sheets.written.lines import within_limits
from tirada.language import fold, phrase
from tirada.table.system.sheet_io import Claim, Fields, Omission, tried

_NAME = r"([^\W\d_][^:=;,\t]{0,39}?)"
_NUMBER = re.compile(rf"{_NAME}[\s:=;,]+\+?(-?[0-9]{{1,6}})[\s.;,]*")
_TEXT = re.compile(rf"{_NAME}\s*[:=;\t]\s*(\S.*?)[\s;,]*")
_BETWEEN_NUMBERS = re.compile(r"(?<=[0-9])\s*[,;]\s*(?=[^\W\d_])")
_NAMING = "nombre", "name", "personaje", "character"


def read(parts: Iterable[str], fields: Fields) -> tuple[str | None, list[Claim | Omission]]:
    kept, unread = within_limits(parts)
    name, found = None, list[Claim | Omission]()
    for piece in (it for lines in kept for line in lines for it in _pieces(line.strip())):
        if match := _NUMBER.fullmatch(piece):
            found.append(tried(match[1], match[2], fields.number, match[1]))
        elif not (match := _TEXT.fullmatch(piece)):
            found.append(Omission(piece, phrase("sheet_file.not_a_field")))
        elif fold(match[1]) in _NAMING:
            name = name or match[2]
        else:
            found.append(tried(match[1], match[2], fields.text, match[1]))
    return name, [*found, *unread]


def _pieces(line: str) -> Iterator[str]:
    """`Fuerza 3, Maña 2` is two fields, and `Equipo: cuerda 10, yesca` is one."""
    several = _BETWEEN_NUMBERS.split(line)
    if line.strip(";, \t"):
        yield from several if all(map(_NUMBER.fullmatch, several)) else [line]
