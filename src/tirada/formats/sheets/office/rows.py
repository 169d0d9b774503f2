"""A table's rows as lines of text."""

from collections.abc import Iterable
from itertools import zip_longest


def side_by_side(cells: Iterable[str]) -> str:
    """A cell of several lines makes as many rows, so that each stays beside its neighbour's."""
    columns = (cell.strip().splitlines() for cell in cells)
    return "\n".join("\t".join(row) for row in zip_longest(*columns, fillvalue=""))


def in_parts(blocks: Iterable[tuple[bool, str]]) -> list[str]:
    """Each table apart, since its headings are its own. A block says whether it is one."""
    parts = [""]
    for is_table, text in blocks:
        if is_table:
            parts += [text, ""]
        else:
            parts[-1] += text
    return parts
