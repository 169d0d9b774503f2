"""A library as people keep it in a spreadsheet: a header, and a row for each entry."""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from tirada.formats.library.columns import KINDS, Columns, is_header
from tirada.formats.library.document import Row, within_limit
from tirada.language import Refusal, phrase
from tirada.table.drafting.view import View
from tirada.table.system.sheet_io import Omission, squeezed

Rows = list[list[str]]

_DECLARED = re.compile(r"\Asep=.\r?\n", re.IGNORECASE)
_WHOLE = re.compile(r"\A([-+]?[0-9]+)(?:[.,]0{1,2}|(?:[.,]0+)?[eE]\+?0+)\Z")
_BLANK = ("", "-", "–", "—", "n/a", "n/d")
_MOST_COLUMNS = 200
_NEAR_THE_TOP = 4_000  # where the first header is, in characters


def rows_in(text: str) -> Rows:
    """Split by whichever sign gives its header the most cells."""
    text = _DECLARED.sub("", text)

    def width(delimiter: str) -> int:
        top = csv.reader(text[:_NEAR_THE_TOP].splitlines(), delimiter=delimiter)
        return next((len(row) for row in top if is_header(row)), 0)

    delimiter = max("\t;,|", key=width)
    source = StringIO(text, newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error:
        if delimiter == "\t":  # what is copied from cells leaves their quotation marks as they are
            return [line.split("\t") for line in text.splitlines()]
        raise Refusal("library_file.bad_csv", line=reader.line_num) from None


def read(view: View, tabs: list[tuple[str, Rows]]) -> list[Row | Omission]:
    filled = [(name, [row for row in rows if any(map(squeezed, row))]) for name, rows in tabs]
    within_limit([row for _, rows in filled for row in rows])
    if not any(is_header(row) for _, rows in filled for row in rows):
        raise Refusal("library_file.no_header")
    return [each for name, rows in filled for each in _tab(view, name, rows)]


def _tab(view: View, name: str, rows: Rows) -> Iterator[Row | Omission]:
    """A tab's name, or a title such as `Armas`, says what the rows below are."""
    kind, columns = KINDS.get(squeezed(name), ""), None
    for row in rows:
        cells = ["" if cell.strip().lower() in _BLANK else cell.strip() for cell in row]
        filled = [cell for cell in cells if cell]
        if any(cells[_MOST_COLUMNS:]):
            raise Refusal("library_file.too_wide", limit=_MOST_COLUMNS)
        if is_header(cells, is_first=columns is None):
            columns = Columns(view, cells[:_MOST_COLUMNS])
        elif len(filled) == 1 and squeezed(filled[0]) in KINDS:
            kind = KINDS[squeezed(filled[0])]
        elif columns:
            yield from columns.read([_WHOLE.sub(r"\1", each) for each in cells], kind)
        elif len(filled) > 1:
            yield Omission(", ".join(filled), phrase("library_file.above_header"))
