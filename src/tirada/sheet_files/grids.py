"""Spreadsheets and tables, turned into the lines that a person would have written."""

import csv
import re
from collections.abc import Iterator

from tirada.language import phrase
from tirada.sheet_files.ratings import RATING
from tirada.table.transfer import Fields, Omission, squeezed

NAME_LABELS = ("nombre", "name", "personaje", "character", "nombredelpersonaje", "charactername")

_DELIMITERS = "\t;|,"
_DECLARED = re.compile(r"sep=(.)", re.IGNORECASE)
_WHOLE_WITH_COMMA = re.compile(r"(?<=[0-9]),00?\Z")

# Of two columns that could name the trait, the one with the earlier heading here does.
_TRAIT = "rasgo trait habilidad skill ability atributo attribute caracteristica stat campo field"
_TRAIT_HEADINGS = (*_TRAIT.split(), "nombre", "name", "clave", "key")
_VALUE = "valor value nivel level puntos points dots rating score puntuacion permanente permanent"
_VALUE_HEADINGS = frozenset(_VALUE.split())
_CURRENT_HEADINGS = frozenset(("actual", "current", "temporal", "temporary"))
_SPECIALTY_HEADINGS = frozenset(("especialidad", "especializacion", "specialty", "speciality"))

Row = list[str]


def lines_of(lines: list[str], fields: Fields) -> Iterator[str | Omission]:
    if lines and (declared := _DECLARED.fullmatch(lines[0])) and declared[1] in _DELIMITERS:
        delimiter, lines = declared[1], lines[1:]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: sum(each in line for line in lines))
    rows = [row for row in _rows(lines, delimiter) if any(map(_says_something, row))]
    joint = f"{delimiter} "
    headings: Row = []
    at = 0
    while at < len(rows):
        row = rows[at]
        at += 1
        if below := _values_below(rows, at, fields):
            at += len(below)
            if len(below) == 1 and not any(below[0][len(row) :]):
                yield from _columns(row, below[0], fields)
            else:
                reason = phrase("sheet_file.several_rows")
                yield from (Omission(joint.join(each), reason) for each in below)
        elif _is_heading(row):
            headings = [squeezed(cell) for cell in row]
            if sum(heading in _VALUE_HEADINGS for heading in headings) > 1:
                headings = []  # tables side by side, which read well enough as lines
        elif headings and len(row) > 1:
            yield from _under(headings, row, joint)
        else:
            yield joint.join(row)


def _rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    try:
        ended = (f"{line}\n" for line in lines)
        rows = list(csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # a stray quotation mark: this is no CSV
        rows = [line.split(delimiter) for line in lines]
    for row in rows:
        cells = (cell.replace("\n", " ").strip() for cell in row)
        yield [_WHOLE_WITH_COMMA.sub("", cell) if cell[:1].isdigit() else cell for cell in cells]


def _says_something(cell: str) -> bool:
    return bool(squeezed(cell) or RATING.search(cell.strip("*")))


def _is_rating(cell: str) -> bool:
    return RATING.match(cell) is not None


def _is_heading(row: Row) -> bool:
    words = {squeezed(cell) for cell in row}
    return bool(words & _VALUE_HEADINGS and words & set(_TRAIT_HEADINGS)) and not any(
        map(_is_rating, row)
    )


def _values_below(rows: list[Row], at: int, fields: Fields) -> list[Row]:
    """The rows from `at` that hold the values of a row of names just above them."""
    names = rows[at - 1]
    if any(map(_is_rating, names)):
        return []
    columns = [index for index, cell in enumerate(names) if fields.key_of(cell)]
    below = []
    for index in range(at, len(rows)) if columns else ():
        cells = [rows[index][column] for column in columns if column < len(rows[index])]
        if not any(map(_is_rating, cells)) or any(map(fields.key_of, cells)):
            break
        below.append(rows[index])
    return below


def _columns(names: Row, cells: Row, fields: Fields) -> Iterator[str | Omission]:
    for name, cell in zip(names, cells, strict=False):
        if fields.key_of(name) or squeezed(name) in NAME_LABELS or RATING.fullmatch(cell):
            if cell:
                yield f"{name}: {cell}"
        elif cell:  # notes, in which a trait's name sets nothing
            yield Omission(f"{name}: {cell}", phrase("sheet_file.column"))


def _under(headings: Row, row: Row, joint: str) -> Iterator[str | Omission]:
    cells = dict(reversed(list(zip(headings, row, strict=False))))
    name = cells.pop(next(each for each in _TRAIT_HEADINGS if each in headings), "")
    value = cells.pop(next(each for each in headings if each in _VALUE_HEADINGS), "")
    if not name or not value or any(row[len(headings) :]):
        reason = phrase("sheet_file.ambiguous" if name and value else "sheet_file.no_value")
        yield Omission(joint.join(row), reason)
        return
    yield f"{name}: {value}"
    for heading, cell in cells.items():
        if cell and heading in _CURRENT_HEADINGS:
            yield f"{name} {heading}: {cell}"
        elif cell and heading in _SPECIALTY_HEADINGS:
            yield f"{heading} {name} ({cell})"
        elif cell:
            yield Omission(heading or cell, phrase("sheet_file.column"))
