"""A sheet as people keep it in text. What could mean two things is listed, never guessed."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from tirada.language import Phrase, Refusal, nearest, phrase
from tirada.sheet_files import grids, ratings
from tirada.sheet_files.markup import plain
from tirada.sheet_files.ratings import RATING
from tirada.table.transfer import (
    Claim,
    Fields,
    Findings,
    Omission,
    Transfer,
    gear,
    squeezed,
)
from tirada.table.words import spellings

MOST_LINES = 3_000
MOST_CHARACTERS = 100_000
LONGEST_LINE = 3_000
_MOST_SUGGESTIONS = 50

_HEADINGS = frozenset(
    """
    atributos attributes fisicos physical sociales social mentales mental habilidades abilities
    skills talentos talents tecnicas conocimientos knowledges knowledge ventajas advantages rasgos
    traits atributosfisicos atributossociales atributosmentales physicalattributes
    socialattributes mentalattributes atributossecundarios secondaryattributes derivados derived
    fisico talento tecnica conocimiento atributo attribute habilidad ability skill talent
    """.split()  # noqa: SIM905
)
_NAME = "character name"  # stands among the keys of a sheet's fields, none of which has a space
_TITLE = re.compile(r"(?:ficha|hoja|character sheet)(?: de personaje)?(?: de| of| for)?\b", re.I)
_GEAR = re.compile(r"(?:(?P<weapon>arma|weapon)|sistema|system) ?: ?([^,]+),(.+)", re.I)

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_PIECE = re.compile(
    r"((?:\([^()]{0,80}\)|\[[^\[\]]{0,80}\]|(?! {2}| [·/] \D)[^,;|\t])*) *[,;|\t·/]? *"
)
_BRACKET = re.compile(r" *(?:\(([^()]{1,80})\)|\[([^\[\]]{1,80})\])")
_LEADER = " .:=_-–—·>→\"'“”«»"
_WORDS = re.compile(r"[^\W\d_]+")
_BEFORE_NEXT = re.compile(rf"[{re.escape(_LEADER)}•*]*(?:(?:y|e|and) )?")
_ROUGHLY = re.compile(r"[~≈±<?¿]|(?<![-=>])>\Z|[\s:]\.\Z")  # `~3`, `>3`, `.5`
_STARTS_A_FIELD = re.compile(r"[^\W\d_]{3}")


class PlainText:
    def __init__(self, transfer: Transfer, fields: Fields, signed: bool) -> None:
        self._transfer = transfer
        self._fields = fields
        self._signed = signed  # whether `+2` is a value, and not a bonus to one
        self._keys = dict.fromkeys(grids.NAME_LABELS, _NAME) | fields.keys
        self._beginnings = {key[:end] for key in self._keys for end in range(1, len(key) + 1)}
        self._worded = {*transfer.worded, "specialty", _NAME}
        self._suggestions = _MOST_SUGGESTIONS
        self._title: str | None = None
        self._name: str | None = None

    @property
    def name(self) -> str | None:
        """Known once the text has been read."""
        return self._name or self._title

    def read(self, text: str) -> Findings:
        lines, unread = _within_limits(text)
        for number, line in enumerate(grids.lines_of(lines, self._fields)):
            if isinstance(line, Omission):
                yield line
            elif number or not self._take_title(line):
                yield from self._line(line, is_first=not number)
        yield from unread

    def _take_title(self, line: str) -> bool:
        title = line.strip(f"{_LEADER},;|\t*")
        if ":" in _TITLE.sub("", title).strip(_LEADER) or RATING.search(title):
            return False
        if any(self._is_field(piece) or _is_heading(piece) for piece in self._pieces(title)):
            return False
        prefix = _TITLE.match(title)
        self._title = title[prefix.end() if prefix else 0 :].strip(_LEADER) or None
        return True

    def _line(self, line: str, is_first: bool) -> Findings:
        if match := _GEAR.fullmatch(line):
            yield from _guarded(line, partial(_gear, match))
            return
        pieces = self._pieces(line)[::-1]
        if pieces and RATING.match(pieces[-1]):
            # With values before their names, each would be given to the wrong trait.
            yield Omission(line, phrase("sheet_file.not_a_field"))
            return
        follows_stranger = False
        while pieces:
            piece = pieces.pop()
            head, _, tail = (part.strip(_LEADER) for part in piece.partition(":"))
            if tail and not self._is_field(piece) and self._is_field(tail):
                if not (is_first or _is_heading(head)):
                    # `Crinos: Fuerza 7, Destreza 4` is about something other than the sheet.
                    yield Omission(", ".join([piece, *pieces[::-1]]), self._unknown(head))
                    return
                if not _is_heading(head):
                    self._title = head
                piece = piece.partition(":")[2].strip()
            if _is_heading(piece):
                continue
            found, rest = self._field(piece)
            for each in found:
                # `Pistola, daño 2` is the pistol's damage.
                if follows_stranger and isinstance(each, Claim) and each.key == "damage":
                    yield Omission(each.source, phrase("sheet_file.ambiguous"))
                else:
                    yield each
            follows_stranger |= not self._is_field(piece)
            if rest:
                pieces.append(rest)

    def _pieces(self, line: str) -> list[str]:
        """The line's cells or columns, each name together with its value."""
        pieces: list[str] = []
        after_gap = False
        for match in _PIECE.finditer(line):
            if piece := match[1].strip():
                if pieces and self._continues(pieces[-1], piece, after_gap):
                    pieces[-1] += f" {piece}"
                else:
                    pieces.append(piece)
            after_gap = not piece
        return [piece for piece in pieces if piece.strip(_LEADER)]

    def _continues(self, before: str, piece: str, after_gap: bool) -> bool:
        if not piece[0].isalpha() or RATING.match(piece):
            return True
        if self._keys.get(squeezed(before)) in self._worded:
            return not after_gap and not self._is_field(piece)
        return squeezed(before + _label(piece)) in self._beginnings

    def _is_field(self, piece: str) -> bool:
        return bool(self._worded_field(piece) or self._key_and_note(_label(piece))[0])

    def _worded_field(self, piece: str) -> tuple[str, str] | None:
        """The key and the text of a field such as `Tribu: Fianna`."""
        if self._fields.key_of(_label(piece)) not in (None, *self._worded):
            return None
        for word in reversed(list(islice(_WORDS.finditer(piece), 3))):
            if (key := self._keys.get(squeezed(piece[: word.end()]), "")) in self._worded:
                return key, piece[word.end() :].lstrip(" .:=_-–—·")
        return None

    def _key_and_note(self, label: str) -> tuple[str | None, str]:
        """`Voluntad (actual)` is a name, and `Pelea (garras)` a name with a note."""
        key = self._fields.key_of(label)
        if key is None and (bracket := _BRACKET.search(label)):
            return self._fields.key_of(_BRACKET.sub("", label, 1)), bracket[1] or bracket[2]
        return key, ""

    def _field(self, piece: str) -> tuple[list[Claim | Omission], str]:
        """What the piece starts with, and the rest of it."""
        if worded := self._worded_field(piece):
            text, rest = self._up_to_next_field(worded[1])
            source = piece.removesuffix(rest).strip()
            asides: list[Claim | Omission] = []
            if worded[0] != "specialty" and (bracket := _BRACKET.search(text, 1)):
                asides.append(Omission(bracket[0], phrase("sheet_file.aside")))
                text = text.replace(bracket[0], "", 1)
            return _guarded(source, partial(self._words, source, worded[0], text)) + asides, rest
        label = _label(piece)
        key, note = self._key_and_note(label)
        rating = RATING.match(piece, len(label))
        if rating is None:
            known = key or self._fields.key_of(label.partition(":")[0])
            blank = phrase("sheet_file.no_value" if key else "sheet_file.not_a_number")
            return [Omission(piece, blank if known else self._unknown(label))], ""
        end = rating.end()
        if label.rstrip().endswith(("(", "[")) and piece[end:].startswith((")", "]")):
            end += 1
        notes = [note] if note else []
        if bracket := _BRACKET.match(piece, end):
            notes.append(bracket[1] or bracket[2])
            end = bracket.end()
        source, rest = piece[:end], _BEFORE_NEXT.sub("", piece[end:], 1)
        is_glued = piece[end : end + 1].isalnum() and bool(rating["number"])
        if rest and (is_glued or not self._is_next_field(rest, bool(rating["dots"]))):
            return [
                Omission(piece, phrase("sheet_file.ambiguous") if key else self._unknown(label))
            ], ""
        if key is None:
            return [Omission(source, self._unknown(label))], rest
        if rating["number"] and _ROUGHLY.search(label):
            return [Omission(source, phrase("sheet_file.ambiguous"))], rest
        found = self._rated(source, key, rating)
        for note in notes if isinstance(found[0], Claim) else ():
            read = partial(self._transfer.read_specialty, self._fields, source, key, note)
            found += _guarded(f"{label.partition('(')[0].strip(_LEADER)} ({note})", read)
        return found, rest

    def _is_next_field(self, rest: str, after_dots: bool) -> bool:
        """Anything else that follows a value may change it: `3 o 4`, `3 + 1`, `3 años`."""
        if after_dots and (boxes := RATING.match(rest)) and boxes["dots"]:
            return True
        return self._is_field(rest) or bool(_STARTS_A_FIELD.match(rest) and RATING.search(rest))

    def _rated(self, source: str, key: str, rating: re.Match[str]) -> list[Claim | Omission]:
        try:
            first, second = ratings.numbers(rating)
        except Refusal as refusal:
            return [Omission(source, refusal.phrase)]
        values = (
            {key: first} if second is None else self._transfer.read_fraction(key, first, second)
        )
        if not values or (rating[0].startswith("+") and not self._signed):
            return [Omission(source, phrase("sheet_file.ambiguous"))]
        return [self._fields.claim(source, each, str(value)) for each, value in values.items()]

    def _up_to_next_field(self, text: str) -> tuple[str, str]:
        for word in islice(_WORDS.finditer(text), 1, 12):
            rest = text[word.start() :]
            if self._is_field(rest) and (":" in rest or RATING.search(rest)):
                return text[: word.start()].strip(_LEADER), rest
        return text.strip(), ""

    def _words(self, source: str, key: str, text: str) -> Claim | None:
        if not text.strip(_LEADER):
            raise Refusal("sheet_file.no_value")
        if key == "specialty":
            trait, *note = re.split(r"[:(]|(?=[+0-9])", text.rstrip(")"), maxsplit=1)
            if not note or not self._fields.key_of(trait):
                raise Refusal("sheet_file.whose_specialty")
            said = note[0].strip()
            said = f"+{said}" if said.isdigit() else said
            return self._transfer.read_specialty(
                self._fields, source, self._fields.need(trait), said
            )
        if ":" in text or (key == _NAME and self._name not in (None, text)):
            raise Refusal("sheet_file.ambiguous")
        if key == _NAME:
            self._name = text
            return None
        return self._transfer.read_words(self._fields, source, key, text.rstrip("."))

    def _unknown(self, label: str) -> Phrase:
        name = label.partition(":")[0].strip(_LEADER)
        if name and self._suggestions:
            self._suggestions -= 1
            known = (each for field in self._fields.labels.values() for each in spellings(field))
            if near := nearest(name, known, 1):
                return phrase("sheet_file.misspelt", near=near)
        return phrase("sheet_file.not_a_field")


def _within_limits(text: str) -> tuple[list[str], list[Omission]]:
    lines: list[str] = []
    unread: list[Omission] = []
    left = MOST_CHARACTERS
    for number, match in enumerate(_LINE.finditer(text)):
        line = match[0].rstrip()
        if number >= MOST_LINES or left < 0:
            reason = phrase("sheet_file.too_long", lines=MOST_LINES, characters=MOST_CHARACTERS)
            return lines, [*unread, Omission(line, reason)]
        if len(line) > LONGEST_LINE:
            unread.append(Omission(line, phrase("sheet_file.long_line", limit=LONGEST_LINE)))
        else:
            lines.append(plain(line)[: 2 * LONGEST_LINE])
            left -= len(lines[-1])
    return lines, unread


def _label(piece: str) -> str:
    """What comes before the first value, not counting one inside a note in brackets."""
    rating = RATING.search(piece)
    bracket = _BRACKET.search(piece)
    if rating and bracket and bracket.start() < rating.start() < bracket.end():
        rating = RATING.search(piece, bracket.end()) or rating
    return piece[: rating.start()] if rating else piece


def _gear(match: re.Match[str]) -> Claim:
    terms = " ".join(match[3].split())
    if not terms.isprintable():
        raise Refusal("sheet_file.odd_value")
    return gear(match[0], "weapon" if match["weapon"] else "system", match[2], [terms])


def _is_heading(piece: str) -> bool:
    return squeezed(_BRACKET.sub("", piece)) in _HEADINGS


def _guarded(source: str, read: Callable[[], Claim | None]) -> list[Claim | Omission]:
    try:
        claim = read()
    except Refusal as refusal:
        return [Omission(source, refusal.phrase)]
    return [claim] if claim else []
