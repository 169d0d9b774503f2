"""Telling a character's own values from those of their things: `Cuchillo, Gnosis 5`."""

from tirada.formats.sheets.written.labels import WORD, Labels, is_heading
from tirada.formats.sheets.written.pieces import Piece
from tirada.table.system.sheet_io import squeezed


def is_about_things(names: list[str], cells: list[str], labels: Labels) -> bool:
    """Whether a row under those headings is one such as `Rifle;3` under `Arma;Daño`."""
    jargon = labels.jargon
    keys = {labels.fields.key_of(name) for name in names} - {None}
    if not keys or keys - {jargon.of_gear, *jargon.costs}:
        return False
    name, cell = next((each for each in zip(names, cells, strict=False) if all(each)), ("", ""))
    is_gear = any(squeezed(each) in jargon.gear for each in names)
    return bool(cell) and not labels.is_rating(cell) and (is_gear or not labels.key_of(name))


class Belongings:
    """It is shown a sheet's lines in order."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._jargon = labels.jargon
        self._is_in_list = False  # under a heading such as `Fetiches`
        self._is_open = False  # some gear has been named, and its value has not come yet

    def not_own(self, pieces: list[Piece]) -> set[Piece]:
        """The pieces of a line that may be about a thing."""
        keys = [self._key(piece.text) for piece in pieces]
        lists_traits = len({*keys} - {None}) > 1
        found: set[Piece] = set()
        thing: str | None = None
        for piece, key in zip(pieces, keys, strict=True):
            if key is None and not is_heading(piece.text):
                if not self._is_a_trait(piece.text):
                    self._note(piece.text, is_alone=len(pieces) == 1)
                    thing = thing or piece.text
                continue
            follows = thing is not None and self._goes_with(thing, piece)
            if key == self._jargon.of_gear:
                if (
                    found
                    or self._is_open
                    or (follows and not (lists_traits and key in self._jargon.costs))
                ):
                    found.add(piece)
                self._is_open = False
            elif key in self._jargon.costs and follows and not lists_traits:
                found.add(piece)
            elif thing is None:
                self._is_in_list = self._is_open = False
        return found

    def goes_on(self, unknown: str, rest: str) -> bool:
        """Whether the rest of a piece is about what it began with: `Cuchillo nivel 2 Gnosis 5`."""
        is_all = len(self._labels.rating.findall(rest)) == 1
        return is_all and self._key(rest) == self._jargon.of_gear and not self._is_a_trait(unknown)

    def _goes_with(self, thing: str, piece: Piece) -> bool:
        """A row of dots, or what follows `Concepto: cazadora`, is another column of the sheet."""
        rating = self._labels.rating.search(piece.text)
        return piece.after_comma or not (":" in thing or (rating and rating["dots"]))

    def _key(self, text: str) -> str | None:
        worded = self._labels.worded_field(text)
        return worded[0] if worded else self._labels.key_and_note(self._labels.label(text))[0]

    def _is_a_trait(self, text: str) -> bool:
        """Such as `Gloria 2`, or `Fetiche 2`, which is a Background and names no fetish."""
        rating = self._labels.rating.search(text)
        return bool(rating and rating.end() == len(text) and self._labels.is_unkept(text))

    def _note(self, text: str, is_alone: bool) -> None:
        words = [squeezed(each) for each in WORD.findall(text)]
        is_gear = any(word in self._jargon.gear for word in words[:1] + words[-1:])
        is_bare = is_alone and len(words) == 1 and not self._labels.rating.search(text)
        if is_bare and (is_gear or self._labels.is_unkept(text)):
            self._is_in_list, self._is_open = is_gear, False
        else:
            self._is_open |= is_gear or self._is_in_list
