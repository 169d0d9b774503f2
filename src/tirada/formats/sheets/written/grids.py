"""Spreadsheets and tables, turned into the lines that a person would have written."""

import csv
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise, zip_longest

from tirada.formats.sheets.office.contents import Kind
from tirada.formats.sheets.written.belongings import is_about_things
from tirada.formats.sheets.written.labels import Labels, is_heading
from tirada.formats.sheets.written.ratings import RATING
from tirada.language import phrase
from tirada.table.system.sheet_io import Omission, squeezed

_DELIMITERS = "\t;|,"
_DECLARED = re.compile(r"sep=(.)", re.IGNORECASE)
_EMPTY_DECIMALS = re.compile(r"(?<=[0-9])(?:,00?|(?:[.,]0+)?[eE]\+00)\Z")

# Of two columns that could name the trait, the one with the earlier heading here does.
_TRAIT = "rasgo trait habilidad skill ability atributo attribute caracteristica stat campo field"
_TRAIT_HEADINGS = (*_TRAIT.split(), "nombre", "name", "clave", "key")
_VALUE = "valor value nivel level puntos points dots rating score puntuacion permanente permanent"
_VALUE_HEADINGS = frozenset(_VALUE.split())
_CURRENT_HEADINGS = frozenset(("actual", "current", "temporal", "temporary"))
_SIDES = _VALUE_HEADINGS | _CURRENT_HEADINGS
_SPECIALTY_HEADINGS = frozenset(("especialidad", "especializacion", "specialty", "speciality"))

Row = list[str]


class Grid:
    def __init__(self, lines: list[str], labels: Labels, kind: Kind | None) -> None:
        """A document's cells come split by tabs, and a PDF's values beside their labels."""
        if kind:
            delimiter, rows = "\t", [line.split("\t") for line in lines]
        else:
            delimiter, lines = _delimiter(lines)
            rows = _parsed(lines, delimiter)
        self._rows = [row for row in map(_tidied, rows) if any(map(_says_something, row))]
        self._labels = labels
        self._joint = f"{delimiter} "
        self._kind = kind

    @property
    def is_a_table(self) -> bool:
        """Whether its first row is a title or a header, and not a line of some text."""
        first, *others = self._rows[:4]
        if self._joint.startswith("|"):
            return False  # Markdown, where a title is a title
        if self._kind is Kind.SPREADSHEET or not all(first):
            return True
        return any(
            len(row) > 1 and (_is_heading(row) or self._values_below(row, at))
            for at, row in enumerate(others, 2)
        )

    def lines(self) -> Iterator[str | Omission]:
        rows, joint = self._rows, self._joint
        headings: Row = []
        at = 0
        while at < len(rows):
            row = rows[at]
            at += 1
            if merged := self._two_row_header(at):
                row = merged
                at += 1
            if below := self._values_below(row, at) or self._words_below(row, at):
                at += len(below)
                yield from self._columns(row, below)
            elif _is_heading(row):
                headings = [squeezed(cell) for cell in row]
                if sum(heading in _VALUE_HEADINGS for heading in headings) > 1:
                    headings = []  # tables side by side, which read well enough as lines
            elif headings and len(row) > 1 and not self._is_a_subtitle(row):
                yield from _under(headings, row, joint)
            else:
                yield joint.join(row)

    def _is_a_subtitle(self, row: Row) -> bool:
        return all(is_heading(cell) for cell in row if cell)

    def _two_row_header(self, at: int) -> Row | None:
        """The row before `at` as one with the next, if it names groups of that one's columns."""
        if at >= len(self._rows):
            return None
        upper, lower, labels = self._rows[at - 1], self._rows[at], self._labels
        if sum(map(bool, upper)) < 2 or any(map(labels.rating.search, upper + lower)):
            return None
        # A cell that spans several columns is saved in the first of them.
        groups = accumulate([*upper, *("" for _ in lower)], _or_the_last)
        merged = [
            f"{group} {cell}" if cell and labels.key_of(f"{group} {cell}") else cell or own
            for group, (own, cell) in zip(
                groups, zip_longest(upper, lower, fillvalue=""), strict=False
            )
        ]
        is_header = _is_heading(merged) or self._values_below(merged, at + 1)
        is_header_alone = _is_heading(upper) and not {*map(squeezed, lower)} & _SIDES
        return (
            merged
            if is_header and not is_header_alone and not self._has_entry(upper, lower)
            else None
        )

    def _has_entry(self, row: Row, lower: Row) -> bool:
        """Such as `Tribu;Fianna`, which is no header."""
        labels = self._labels
        return any(map(_has_colon, row)) or any(
            labels.is_worded(name) and value and not labels.is_label(value) and under
            for (name, value), under in zip(pairwise(row), lower, strict=False)
        )

    def _values_below(self, names: Row, at: int) -> list[Row]:
        """The rows from `at` that hold the values of a row of names just above them."""
        rows, labels = self._rows, self._labels
        if self._kind is Kind.PDF or any(labels.is_rating(it) or _has_colon(it) for it in names):
            return []
        columns = [index for index, cell in enumerate(names) if labels.fields.key_of(cell)]
        below = []
        for index in range(at, len(rows)) if columns else ():
            cells = [rows[index][column] for column in columns if column < len(rows[index])]
            if not any(map(labels.is_rating, cells)) or any(map(labels.fields.key_of, cells)):
                break
            below.append(rows[index])
        return below

    def _words_below(self, names: Row, at: int) -> list[Row]:
        """The row at `at`, if it has the values of labels such as `Tribu:` just above it."""
        labels, filled = self._labels, [cell for cell in names if cell]
        if at >= len(self._rows) or not any(map(labels.is_worded, filled)):
            return []
        if self._kind is Kind.PDF and len(filled) > 1:
            return []
        below = [cell for cell in self._rows[at] if cell]
        are_labels = all(labels.key_of(cell) or labels.is_unkept(cell) for cell in filled)
        if not are_labels or _is_heading(self._rows[at]) or any(map(RATING.search, filled + below)):
            return []
        if any(":" in cell or labels.is_label(cell) for cell in below):
            return []
        return [self._rows[at]] if len(below) <= len(filled) else []

    def _columns(self, names: Row, rows: list[Row]) -> Iterator[str | Omission]:
        of_things = is_about_things(names, rows[0], self._labels)
        if of_things or len(rows) > 1 or any(rows[0][len(names) :]):
            reason = phrase("sheet_file.of_a_thing" if of_things else "sheet_file.several_rows")
            yield from (Omission(self._joint.join(each), reason) for each in rows)
            return
        for name, cell in zip(names, rows[0], strict=False):
            if self._labels.key_of(name) or RATING.fullmatch(cell):
                if cell:
                    yield f"{name.rstrip(':')}: {cell}"
            elif cell:  # notes, in which a trait's name sets nothing
                yield Omission(f"{name}: {cell}", phrase("sheet_file.column"))


def _delimiter(lines: list[str]) -> tuple[str, list[str]]:
    """With the lines that are left, since the first may only declare it."""
    if lines and (declared := _DECLARED.fullmatch(lines[0])) and declared[1] in _DELIMITERS:
        return declared[1], lines[1:]
    return max(_DELIMITERS, key=lambda each: sum(each in line for line in lines)), lines


def _parsed(lines: list[str], delimiter: str) -> list[Row]:
    try:
        ended = (f"{line}\n" for line in lines)
        return list(csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # a stray quotation mark: this is no CSV
        return [line.split(delimiter) for line in lines]


def _has_colon(cell: str) -> bool:
    """Between a label and its value."""
    return ":" in cell.rstrip(":")


def _or_the_last(last: str, cell: str) -> str:
    return cell or last


def _tidied(row: Row) -> Row:
    cells = (cell.replace("\n", " ").strip() for cell in row)
    return [_EMPTY_DECIMALS.sub("", cell) if cell[:1].isdigit() else cell for cell in cells]


def _says_something(cell: str) -> bool:
    return bool(squeezed(cell) or RATING.search(cell.strip("*")))


def _is_heading(row: Row) -> bool:
    words = {squeezed(cell) for cell in row}
    return bool(words & _VALUE_HEADINGS and words & set(_TRAIT_HEADINGS)) and not any(
        map(RATING.match, row)
    )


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
