"""A PDF's page as rows of cells, each value beside the label that a reader would give it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from tirada.formats.sheets.office.contents import TICKED, UNTICKED, Mark
from tirada.formats.sheets.written.labels import Labels

_DOTS = re.compile(f"[{TICKED}{UNTICKED}•]+")
_NUMBERING = re.compile(r"[\W_]*[0-9]+\Z")
_RULED = re.compile(r"[.…]{2,}|_+")
# A row of five or of ten whose first dot is part of the drawing cannot be told from these.
_ONE_SHORT = 4, 9
_TALLEST_LINE = 30  # in points

Row = list[Mark]


def text_of(page: list[Mark], labels: Labels) -> str:
    rows = [_cells(row) for row in _rows(page)]
    for upper, lower in pairwise(rows):
        if _is_header_of(upper, lower, labels):
            upper[:] = (_with_value(*each) for each in zip(upper, lower, strict=True))
            lower.clear()
        else:
            _lift_values(upper, lower, labels)
    return "\n".join(line for row in rows for line in _lines(row, labels))


def _rows(page: list[Mark]) -> list[Row]:
    rows: list[Row] = []
    # A box of several lines stands beside the label of its first.
    marks = (replace(it, bottom=min(it.bottom, it.top + _TALLEST_LINE)) for it in page)
    for mark in sorted(marks, key=lambda it: it.middle):
        first = rows[-1][0] if rows else None
        if first and mark.middle - first.middle < max(first.height, mark.height) / 2:
            rows[-1].append(mark)
        else:
            rows.append([mark])
    return [sorted(row, key=lambda it: it.left) for row in rows]


def _cells(row: Row) -> Row:
    cells: Row = []
    for mark in row:
        last = cells[-1] if cells else None
        joint = _joint(last, mark) if last else None
        if last and joint is not None:
            whole = mark if mark.is_box and not last.is_box else last
            text = last.text + joint + mark.text
            cells[-1] = replace(whole, text=text, left=last.left, right=mark.right)
        else:
            cells.append(mark)
    return [
        replace(it, text=f"{it.text}?") if it.is_box and len(it.text) in _ONE_SHORT else it
        for it in cells
    ]


def _joint(before: Mark, mark: Mark) -> str | None:
    """What goes between them, if they are of one cell."""
    gap, size = mark.left - before.right, max(before.height, mark.height)
    if _DOTS.fullmatch(before.text) and _DOTS.fullmatch(mark.text):
        return "" if gap < 2 * size else None
    # A typewriter's space is as wide as its letters.
    space = max(size * 0.7, 1.3 * (mark.right - mark.left) / max(len(mark.text), 1))
    return " " if before.names is None and mark.names is None and gap < space else None


def _is_value(cell: Mark, labels: Labels) -> bool:
    return bool(cell.text) and (cell.names is not None or labels.is_rating(cell.text))


def _is_header_of(upper: Row, lower: Row, labels: Labels) -> bool:
    """With a value for each label, it does not matter how they are aligned."""
    if len(upper) != len(lower) or any(labels.rating.search(it.text) for it in upper):
        return False
    values = [
        value.text
        for label, value in zip(upper, lower, strict=True)
        if labels.key_of(label.text) and not labels.is_worded(label.text)
    ]
    has_labels = any(labels.is_label(it.text) for it in lower)
    return len(values) > 1 and all(map(labels.is_rating, values)) and not has_labels


def _with_value(label: Mark, value: Mark) -> Mark:
    return replace(label, text=f"{label.text.rstrip(':')}: {value.text}")


def _lift_values(upper: Row, lower: Row, labels: Labels) -> None:
    """Rage's dots, for one, are under its name. The nearer of two values is the label's."""
    for place, label in enumerate(upper):
        is_known = labels.key_of(label.text) or labels.is_unkept(label.text)
        if label.names is not None or not is_known or labels.rating.search(label.text):
            continue
        beside = [it for it in upper[place + 1 : place + 2] if _is_value(it, labels)]
        reach = min([2 * label.height, *(it.left - label.right for it in beside)])
        takes_words = labels.is_worded(label.text) and not beside
        for at, cell in enumerate(lower):
            is_under = cell.left < label.right and label.left < cell.right
            is_taken = at > 0 and labels.key_of(lower[at - 1].text)
            is_near = cell.top - label.bottom < reach
            fits = _is_value(cell, labels) if takes_words else labels.is_rating(cell.text)
            if is_under and is_near and fits and not is_taken:
                upper[place] = _with_value(label, cell)
                del lower[at]
                break


def _lines(row: Row, labels: Labels) -> Iterator[str]:
    """The row, and then whatever it holds that could be taken for more of another's value."""
    texts: list[str] = []
    apart: list[str] = []
    filled = [cell for cell in row if _RULED.sub("", cell.text).strip()]
    for place, cell in enumerate(filled):
        text, *more = _RULED.sub(" ", cell.text).strip().splitlines()
        apart += more
        before = texts[-1] if texts else ""
        awaits_value = bool(before) and not labels.rating.search(before) and ": " not in before
        name = _known_name(cell, labels)
        dots_follow = place + 1 < len(filled) and filled[place + 1].is_box
        if cell.names is None:
            texts.append(text)
        elif name and not (awaits_value and (labels.is_label(before) or cell.is_box)):
            texts.append(f"{name}: {text}")
        elif awaits_value and dots_follow and not cell.is_box and labels.fields.key_of(before):
            texts[-1] += f" ({text})"
        elif awaits_value:
            texts[-1] = f"{before.rstrip(':')}: {text}"
        elif not labels.is_rating(text):
            texts.append(text)
        elif text.strip(f"{UNTICKED}?"):
            apart.append(f"? {text}")
    yield "\t".join(texts)
    yield from apart


def _known_name(cell: Mark, labels: Labels) -> str | None:
    """What the form calls it, for where the printed label is a picture."""
    names = (_NUMBERING.sub("", each) if cell.is_box else each for each in cell.names or ())
    endings = (re.split(r"\.(?=\w\w)", each)[-1] for each in names)
    return next(filter(labels.key_of, endings), None)
