"""The line that heads a sheet, which may or may not be the character's name."""

import re

from tirada.formats.sheets.written.labels import LEADER, WORD, Labels, is_heading
from tirada.formats.sheets.written.pieces import pieces_of
from tirada.formats.sheets.written.ratings import RATING
from tirada.table.system.sheet_io import squeezed

_SHEET_OF = re.compile(
    r"(?:ficha|hoja|character sheet)(?: de(?:l)? personaje)?(?: de| of| for)?\b", re.IGNORECASE
)
_ONES_SHEET = re.compile(r"(.+?)(?:['’]s| [-–—]) (?:character sheet|sheet|ficha|hoja)\b.*", re.I)
_ABOUT_THE_FILE = frozenset(
    """
    ficha fichas hoja personaje personajes datos tabla lista resumen informe
    sheet sheets character characters data table list summary report stats
    """.split()  # noqa: SIM905
)


def is_title(line: str, labels: Labels) -> bool:
    title = _bare(line)
    if any(
        labels.is_field(each.text) or is_heading(each.text) for each in pieces_of(title, labels)
    ):
        return False
    if _names_the_game(title.partition(":")[0], labels) and not RATING.search(title):
        return True
    return ":" not in _SHEET_OF.sub("", title).strip(LEADER) and not RATING.search(title)


def name_in(line: str, labels: Labels, heads_a_table: bool) -> str | None:
    """A table's title can say anything, so it gives a name only as in `Ficha de Ana`."""
    title = _bare(line)
    if prefix := _SHEET_OF.match(title):
        title = title[prefix.end() :].strip(LEADER)
    elif owner := _ONES_SHEET.fullmatch(title):
        title = owner[1]
    elif heads_a_table:
        return None
    is_about_the_file = any(squeezed(word) in _ABOUT_THE_FILE for word in WORD.findall(title))
    return None if is_about_the_file or _names_the_game(title, labels) else title or None


def _bare(line: str) -> str:
    return line.strip(f"{LEADER},;|\t*")


def _names_the_game(text: str, labels: Labels) -> bool:
    return any(squeezed(each) in squeezed(text) for each in labels.jargon.titles)
