"""A sheet as people keep it in text. What could mean two things is listed, never guessed."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from tirada.formats.sheets.office.contents import Kind
from tirada.formats.sheets.written import grids, ratings, titles
from tirada.formats.sheets.written.belongings import Belongings
from tirada.formats.sheets.written.labels import BRACKET, LEADER, NAME, WORD, Labels, is_heading
from tirada.formats.sheets.written.lines import within_limits
from tirada.formats.sheets.written.pieces import Piece, pieces_of
from tirada.formats.sheets.written.sections import Sections
from tirada.language import Phrase, Refusal, nearest, phrase
from tirada.table.syntax.words import spellings
from tirada.table.system.sheet_io import Claim, Findings, Omission, SheetIO, gear

_MOST_SUGGESTIONS = 50

_GEAR = re.compile(
    r"(?:(?P<weapon>arma|weapon)|(?P<armor>armadura|armou?r)|(?P<system>sistema|system))"
    r" ?: ?(?P<name>(?![ 0-9]+,)[^,]+),(?P<terms>.+)",
    re.IGNORECASE,
)
_BEFORE_NEXT = re.compile(rf"[{re.escape(LEADER)}•*]*(?:(?:y|e|and) )?")
_BEFORE_NOTE = re.compile(
    r"(?: -{1,3} ?| ?[–—←] ?| // ?| # ?|\. (?=[A-ZÁÉÍÓÚÑ¡]))(?!(?:o|or) [0-9])(?=[«“\"¡]?[^\W\d_])"
)
_ROUGHLY = re.compile(r"[~≈±<?¿]|(?<![-=>])>\Z|[\s:]\.\Z")  # `~3`, `>3`, `.5`
_STARTS_A_FIELD = re.compile(r"[^\W\d_]{3}")


class PlainText:
    def __init__(self, transfer: SheetIO, labels: Labels, kind: Kind | None, signed: bool) -> None:
        self._kind = kind  # of the document that the text was taken from
        self._transfer = transfer
        self._labels = labels
        self._fields = labels.fields
        self._signed = signed  # whether `+2` is a value, and not a bonus to one
        self._belongings = Belongings(labels)
        self._sections = Sections(labels)
        self._suggestions = _MOST_SUGGESTIONS
        self._title: str | None = None
        self._name: str | None = None

    @property
    def name(self) -> str | None:
        """Known once the text has been read."""
        return self._name or self._title

    def read(self, parts: Iterable[str]) -> Findings:
        """Headings end with their part."""
        kept, unread = within_limits(parts)
        is_first = True
        for lines in kept:
            self._sections.begin_part()
            grid = grids.Grid(lines, self._labels, self._kind)
            for line in grid.lines():
                if isinstance(line, Omission):
                    yield from self._sections.column(line)
                elif is_first and self._is_title(line):
                    self._title = titles.name_in(line, self._labels, grid.is_a_table)
                else:
                    yield from self._line(line, is_first)
                is_first = False
        yield from unread

    def _is_title(self, line: str) -> bool:
        return titles.is_title(line, self._labels) and not self._sections.begins(line)

    def _line(self, line: str, is_first: bool) -> Findings:
        if match := _GEAR.fullmatch(line):
            yield from _guarded(line, partial(_gear, match))
            return
        labels = self._labels
        pieces = pieces_of(line, labels)
        not_own = self._belongings.not_own(pieces)
        pieces.reverse()
        if pieces and labels.is_rating(pieces[-1].text):
            # With values before their names, each would be given to the wrong trait.
            yield Omission(line, phrase("sheet_file.not_a_field"))
            return
        self._sections.begin_line()
        first = pieces[-1] if pieces else None
        while pieces:
            taken = self._sections.take(line, pieces, pieces[-1] is first, not_own)
            if taken is not None:
                yield from taken
                continue
            piece = pieces.pop()
            text = piece.text
            if piece in not_own:
                yield Omission(text, phrase("sheet_file.of_a_thing"))
                continue
            head, _, tail = (part.strip(LEADER) for part in text.partition(":"))
            if tail and not labels.is_field(text) and labels.is_field(tail):
                if not (is_heading(head) or (is_first and not labels.is_unkept(head))):
                    # `Crinos: Fuerza 7, Destreza 4` is about something other than the sheet.
                    others = (each.text for each in reversed(pieces))
                    yield Omission(", ".join([text, *others]), self._unknown(head))
                    return
                if not is_heading(head):
                    self._title = head
                text = text.partition(":")[2].strip()
            if not is_heading(text):
                found, rest = self._worded(text) or self._numbered(text)
                yield from found
                yield from self._after_value(rest, pieces)

    def _after_value(self, rest: str, pieces: list[Piece]) -> Findings:
        """A note is listed, and anything else goes back among the pieces to be read."""
        if note := self._note_in(rest):
            # Its commas are its own, up to an entry with another note.
            while pieces and pieces[-1].after_comma and not _BEFORE_NOTE.search(pieces[-1].text):
                note += f", {pieces.pop().text}"
            yield Omission(note, phrase("sheet_file.note"))
        elif rest := _BEFORE_NEXT.sub("", rest, 1):
            pieces.append(Piece(rest))

    def _note_in(self, rest: str) -> str | None:
        start = _BEFORE_NOTE.match(rest)
        note = rest[start.end() :] if start else ""
        return None if self._labels.starts_an_entry(note) else note

    def _worded(self, piece: str) -> tuple[list[Claim | Omission], str] | None:
        """What the piece starts with, if that is a field of words, and the rest of it."""
        if (worded := self._labels.worded_field(piece)) is None:
            return None
        key, text = worded[0], self._up_to_next_field(worded[1])
        if key not in ("specialty", NAME) and (note := _BEFORE_NOTE.search(text)):
            text = text[: note.start()]
        rest = worded[1][len(text) :]
        if key not in ("specialty", NAME) and ":" not in piece and ratings.RATING.search(text):
            return None  # `Tribe Lore 3` is some other trait
        source = piece.removesuffix(rest).strip()
        asides: list[Claim | Omission] = []
        if key != "specialty" and (bracket := BRACKET.search(text, 1)):
            asides.append(Omission(bracket[0], phrase("sheet_file.aside")))
            text = text.replace(bracket[0], "", 1)
        return _guarded(source, partial(self._words, source, key, text)) + asides, rest

    def _numbered(self, piece: str) -> tuple[list[Claim | Omission], str]:
        """What any other piece starts with, and the rest of it."""
        label = self._labels.label(piece)
        key, note = self._labels.key_and_note(label)
        rating = self._labels.rating.match(piece, len(label))
        if rating is None:
            known = key or self._fields.key_of(label.partition(":")[0])
            blank = phrase("sheet_file.no_value" if key else "sheet_file.not_a_number")
            return [Omission(piece, blank if known else self._unknown(label))], ""
        end = rating.end()
        if label.rstrip().endswith(("(", "[")) and piece[end:].startswith((")", "]")):
            end += 1
        notes = [note] if note else []
        if bracket := BRACKET.match(piece, end):
            notes.append(bracket[1] or bracket[2])
            end = bracket.end()
        source, rest = piece[:end], piece[end:]
        if self._may_change(rest, rating):
            reason = phrase("sheet_file.ambiguous") if key else self._unknown(label)
            return [Omission(piece, reason)], ""
        if key is None and self._belongings.goes_on(source, rest):
            return [Omission(piece, phrase("sheet_file.of_a_thing"))], ""
        if key is None:
            return [Omission(source, self._unknown(label))], rest
        if rating["number"] and _ROUGHLY.search(label):
            return [Omission(source, phrase("sheet_file.ambiguous"))], rest
        if note and self._transfer.is_of_another_shape(note):
            return [Omission(source, phrase("sheet_file.another_shape"))], rest
        found = self._rated(source, key, rating)
        for note in notes if isinstance(found[0], Claim) else ():
            read = partial(self._transfer.read_specialty, self._fields, source, key, note)
            found += _guarded(f"{label.partition('(')[0].strip(LEADER)} ({note})", read)
        return found, rest

    def _may_change(self, after: str, rating: re.Match[str]) -> bool:
        """Whatever follows a value, other than a note or a field: `3 o 4`, `3 + 1`, `3 años`."""
        labels, rest = self._labels, _BEFORE_NEXT.sub("", after, 1)
        if not rest or self._note_in(after):
            return False
        if after[0].isalnum() and rating["number"]:
            return True
        if rating["dots"] and (boxes := labels.rating.match(rest)) and boxes["dots"]:
            return False
        is_unknown_field = _STARTS_A_FIELD.match(rest) and labels.rating.search(rest)
        return not (labels.is_field(rest) or labels.starts_an_entry(rest) or is_unknown_field)

    def _rated(self, source: str, key: str, rating: re.Match[str]) -> list[Claim | Omission]:
        if any(rating.group("level", "named")) and not self._transfer.has_levels(key):
            return [Omission(source, phrase("sheet_file.not_a_number"))]
        try:
            first, second = ratings.numbers(rating, self._labels.jargon.levels)
        except Refusal as refusal:
            return [Omission(source, refusal.phrase)]
        values = (
            {key: first} if second is None else self._transfer.read_fraction(key, first, second)
        )
        if not values or (rating[0].startswith("+") and not self._signed):
            return [Omission(source, phrase("sheet_file.ambiguous"))]
        return [self._fields.claim(source, each, str(value)) for each, value in values.items()]

    def _up_to_next_field(self, text: str) -> str:
        for word in islice(WORD.finditer(text), 1, 12):
            if self._labels.starts_an_entry(text[word.start() :]):
                return text[: word.start()].rstrip(LEADER)
        return text.rstrip()

    def _words(self, source: str, key: str, text: str) -> Claim | None:
        if not text.strip(LEADER):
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
        if ":" in text or (key == NAME and self._name not in (None, text)):
            raise Refusal("sheet_file.ambiguous")
        if key == NAME:
            self._name = text
            return None
        return self._transfer.read_words(self._fields, source, key, text.rstrip("."))

    def _unknown(self, label: str) -> Phrase:
        if self._labels.is_unkept(label):
            return phrase("sheet_file.not_a_field")
        name = label.partition(":")[0].strip(LEADER)
        if name and self._suggestions:
            self._suggestions -= 1
            known = (each for field in self._fields.labels.values() for each in spellings(field))
            if near := nearest(name, known, 1):
                return phrase("sheet_file.misspelt", near=near)
        return phrase("sheet_file.not_a_field")


def _gear(match: re.Match[str]) -> Claim:
    terms = " ".join(match["terms"].split())
    if not terms.isprintable():
        raise Refusal("sheet_file.odd_value")
    command = next(each for each in ("weapon", "armor", "system") if match[each])
    return gear(match[0], command, match["name"], [terms])


def _guarded(source: str, read: Callable[[], Claim | None]) -> list[Claim | Omission]:
    try:
        claim = read()
    except Refusal as refusal:
        return [Omission(source, refusal.phrase)]
    return [claim] if claim else []
