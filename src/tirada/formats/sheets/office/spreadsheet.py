"""A workbook's tabs as text."""

from tirada.formats.sheets.office import cells
from tirada.formats.sheets.office.contents import Contents
from tirada.formats.sheets.office.rows import side_by_side


def read(data: bytes) -> Contents:
    found = cells.read(data)
    parts = ["\n".join(map(side_by_side, rows)) for _, rows in found.tabs]
    return Contents(parts, is_locked=found.is_locked)
