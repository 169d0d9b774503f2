"""Which words of a written sheet name something on it."""

import re
from itertools import islice

from tirada.formats.sheets.written import ratings
from tirada.table.system.sheet_io import Fields, SheetIO, squeezed

NAME = "character name"  # stands among the keys of a sheet's fields, none of which has a space
LEADER = " .:=_-–—·>→\"'“”«»"
BRACKET = re.compile(r" *(?:\(([^()]{1,80})\)|\[([^\[\]]{1,80})\])")
WORD = re.compile(r"[^\W\d_]+")

_NAME_LABELS = ("nombre", "name", "personaje", "character", "nombredelpersonaje", "charactername")
_HEADINGS = frozenset(
    """
    atributos attributes fisicos physical sociales social mentales mental habilidades abilities
    skills talentos talents tecnicas conocimientos knowledges knowledge ventajas advantages rasgos
    traits atributosfisicos atributossociales atributosmentales physicalattributes
    socialattributes mentalattributes atributossecundarios secondaryattributes derivados derived
    fisico talento tecnica conocimiento atributo attribute habilidad ability skill talent
    trasfondos backgrounds renombre renown
    """.split()  # noqa: SIM905
)
_IN_ANY_GAME = (
    *("jugador", "jugadora", "player", "nombre del jugador", "player name", "crónica"),
    *("chronicle", "concepto", "concept", "edad", "age", "notas", "notes", "equipo", "equipment"),
    *("descripción", "description", "armas", "weapons"),
)
_LONGEST_LABEL = 4  # in words


class Labels:
    def __init__(self, transfer: SheetIO, fields: Fields) -> None:
        self.fields = fields
        self.jargon = transfer.jargon
        self.rating = ratings.pattern(self.jargon.levels)
        self._keys = dict.fromkeys(_NAME_LABELS, NAME) | fields.keys
        self._beginnings = {key[:end] for key in self._keys for end in range(1, len(key) + 1)}
        self._worded = {*transfer.worded, "specialty", NAME}
        self._unkept = set(map(squeezed, (*_IN_ANY_GAME, *self.jargon.unkept))) - set(self._keys)

    def key_of(self, name: str) -> str | None:
        return self._keys.get(squeezed(name))

    def is_worded(self, name: str) -> bool:
        return self.key_of(name) in self._worded

    def begins_a_name(self, text: str) -> bool:
        return squeezed(text) in self._beginnings

    def is_rating(self, text: str) -> bool:
        return self.rating.match(text) is not None

    def label(self, piece: str) -> str:
        """What comes before the first value, not counting one inside a note in brackets."""
        rating = self.rating.search(piece)
        bracket = BRACKET.search(piece)
        if rating and bracket and bracket.start() < rating.start() < bracket.end():
            rating = self.rating.search(piece, bracket.end()) or rating
        return piece[: rating.start()] if rating else piece

    def is_field(self, piece: str) -> bool:
        return bool(self.worded_field(piece) or self.key_and_note(self.label(piece))[0])

    def is_unkept(self, piece: str) -> bool:
        """Whether it is about something that sheets often have, and Tirada's do not."""
        name = re.split(r":|\s[-–—]", self.label(piece), maxsplit=1)[0]
        return squeezed(BRACKET.sub("", name)) in self._unkept

    def is_label(self, piece: str) -> bool:
        return self.is_field(piece) or self.is_unkept(piece) or is_heading(piece)

    def starts_an_entry(self, text: str) -> bool:
        """Whether it is a label with its value, and not some words that mention one."""
        has_value = ":" in text or bool(self.rating.search(text))
        return has_value and (self.is_field(text) or self.is_unkept(text))

    def worded_field(self, piece: str) -> tuple[str, str] | None:
        """The key and the text of a field such as `Tribu: Fianna`."""
        if self.fields.key_of(self.label(piece)) not in (None, *self._worded):
            return None
        for word in reversed(list(islice(WORD.finditer(piece), _LONGEST_LABEL))):
            start, rest = piece[: word.end()], piece[word.end() :]
            is_another = self.key_of(start) not in (None, *self._worded)
            if (is_another or squeezed(start) in self._unkept) and ":" not in start:
                return None  # `Raza Pura` is not a breed
            if (key := self.key_of(start)) and key in self._worded:
                return key, rest.lstrip(" .:=_-–—·")
        return None

    def key_and_note(self, label: str) -> tuple[str | None, str]:
        """`Voluntad (actual)` is a name, and `Pelea (garras)` a name with a note."""
        key = self.fields.key_of(label)
        if key is None and (bracket := BRACKET.search(label)):
            return self.fields.key_of(BRACKET.sub("", label, 1)), bracket[1] or bracket[2]
        return key, ""


def is_heading(piece: str) -> bool:
    return squeezed(BRACKET.sub("", piece)) in _HEADINGS
