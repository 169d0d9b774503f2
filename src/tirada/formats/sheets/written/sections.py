"""The parts of a written sheet that are not traits: lists of powers, and notes."""

import re
from collections.abc import Set
from dataclasses import replace

from tirada.formats.sheets.written.labels import LEADER, Labels, is_heading
from tirada.formats.sheets.written.pieces import Piece, pieces_of
from tirada.language import Refusal, nearest
from tirada.table.filing.power_claims import mentioned_power
from tirada.table.rolls.reading.power_rolls import TERMS
from tirada.table.syntax.words import Words
from tirada.table.system.sheet_io import Claim, Findings, Omission, note, squeezed

_NOTES = "notes"  # stands among the kinds of power
_PLAIN_NOTES = ("notas", "notes")
_NOTED = (
    *_PLAIN_NOTES,
    *("concepto", "concept", "edad", "age", "equipo", "equipment", "gear", "historia", "history"),
    *("descripción", "description"),
)
_POWERS = dict.fromkeys(("poder", "poderes", "power", "powers"), "")
_LEVEL = re.compile(
    r" ?(?:[(\[] ?)?(?:(?:nivel|level|nv\.?|lvl) ?:? ?)?(?:(?<![0-9])[-+]?([0-9]{1,2})|([●•]+)○*)"
    r"(?: ?(?:puntos?|ptos?\.?|points?|pts?\.?))? ?[)\]]?\Z",
    re.IGNORECASE,
)
_OF_A_LEVEL = re.compile(r"(?:\bde )?\b(?:nivel|level|rango|rank) ?([0-9])\b", re.IGNORECASE)
_LEVEL_FIRST = re.compile(r"[(\[]([0-9])[)\]] ?(?=\w)")
_BEFORE_TEXT = re.compile(r": | [-–—] ")
_BRACKETED = re.compile(r" ?\(([^()]*)\)\Z")
_COST = re.compile(r"([0-9]{1,2}) (?:de )?(\D+)|(\D+) ([0-9]{1,2})")
_NEAR_THE_END = 40


class Sections:
    """It is shown a sheet's pieces in order, and takes those that are its own."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._kinds = {squeezed(name): kind for name, kind in labels.jargon.lists.items()} | _POWERS
        noted = (name for name in (*_NOTED, *labels.jargon.noted) if not labels.key_of(name))
        self._kinds |= {squeezed(name): _NOTES for name in noted}
        self._under: str | None = None  # the kind that the last heading began
        self._beside: str | None = None  # the kind that a label on this line began
        self._level = 0  # that either gave: `Dones de nivel 2`
        self._headings: list[str] = []  # of the columns after a power's name

    def begin_part(self) -> None:
        self._under = None

    def begin_line(self) -> None:
        self._beside = None

    def begins(self, line: str) -> bool:
        return squeezed(_OF_A_LEVEL.sub("", _cells(line)[0].partition(":")[0])) in self._kinds

    def column(self, unread: Omission) -> Findings:
        """A column of powers or notes, beside those of traits. Nothing in it sets a trait."""
        label, _, text = str(unread.source).partition(": ")
        kind = self._kinds.get(squeezed(label))
        if unread.reason.key != "sheet_file.column" or kind is None or not text:
            yield unread
        elif kind == _NOTES:
            yield _noted(label, text)
        else:
            pieces, self._level = pieces_of(text, self._labels)[::-1], 0
            while pieces:
                yield from self._power(kind, pieces, set())

    def take(
        self, line: str, pieces: list[Piece], is_first: bool, not_own: Set[Piece]
    ) -> list[Claim | Omission] | None:
        """From the end of `pieces`, which are what is left of the line, last to first."""
        text = pieces[-1].text
        label, rest = (each.strip() for each in text.partition(":")[::2])
        level, label = _OF_A_LEVEL.search(label), _OF_A_LEVEL.sub("", label)
        kind = self._kinds.get(squeezed(label))
        is_rated = self._labels.rating.fullmatch(rest) and kind != _NOTES  # `Fetiche: 2`
        if kind is not None and not is_rated and not self._labels.rating.search(label):
            self._level = int(level[1]) if level else 0
            return self._begin(kind, line, pieces, is_first, not_own)
        kind = self._under if self._beside is None else self._beside
        if kind is None or self._ends(text, kind):
            self._under = self._beside = None
            return None
        if kind == _NOTES:
            said = self._run_of_text(line, pieces, is_first)
            return [note(said, said)]
        if TERMS.get(self._labels.label(text).strip(LEADER)):  # `Nivel 2`, far from its power
            return None
        if self._headings and is_first:
            name, *cells = _cells(line)
            terms = (
                f"{top} {cell}" for top, cell in zip(self._headings, cells, strict=False) if cell
            )
            pieces[:] = reversed([Piece(name), *(Piece(it, after_comma=True) for it in terms)])
        return list(self._power(kind, pieces, not_own))

    def _begin(
        self, kind: str, line: str, pieces: list[Piece], is_first: bool, not_own: Set[Piece]
    ) -> list[Claim | Omission] | None:
        """At a heading, a table's header, or a label with things beside it."""
        label, rest = (each.strip() for each in pieces[-1].text.partition(":")[::2])
        self._under, self._headings = None, []
        others = [each.text for each in reversed(pieces[:-1])]
        if is_first and not rest and all(map(TERMS.get, others)):
            self._under, self._headings = kind, others
            pieces.clear()
            is_titled = kind == _NOTES and squeezed(label) not in _PLAIN_NOTES
            return [note(label, f"{label}:")] if is_titled else []
        if not rest and (not others or self._labels.is_label(others[0]) or TERMS.get(others[0])):
            return None  # a row of labels, or a blank one
        if kind == _NOTES:
            said = self._run_of_text(line, pieces, is_first)[len(label) :]
            return [_noted(label, said.lstrip(" :,;|\t"))]
        self._beside = kind
        pieces.pop()
        pieces += [Piece(rest)] if rest else []
        return list(self._power(kind, pieces, not_own))

    def _ends(self, text: str, kind: str) -> bool:
        labels = self._labels
        is_bare = squeezed(labels.label(text)) == squeezed(text) and ":" not in text.rstrip(":")
        if labels.starts_an_entry(text) or is_heading(text.partition(":")[0]):
            return True
        if is_bare and (labels.key_of(text) or labels.is_unkept(text)):
            return True
        name = squeezed(labels.label(text))
        is_rated = kind != _NOTES and labels.label(text) != text
        return is_rated and bool(nearest(name, labels.fields.keys, 1, cutoff=0.8))

    def _run_of_text(self, line: str, pieces: list[Piece], is_first: bool) -> str:
        """Up to the next entry on the line."""
        text = pieces.pop().text
        while pieces and not self._labels.starts_an_entry(pieces[-1].text):
            text += (", " if pieces[-1].after_comma else "; ") + pieces.pop().text
        return line.strip(" |;,\t") if is_first and not pieces else text

    def _power(self, kind: str, pieces: list[Piece], not_own: Set[Piece]) -> Findings:
        """`Name (2): text`, and after commas its level, its cost or the terms of `/power`."""
        source = pieces.pop().text
        name, *said = _BEFORE_TEXT.split(source.rstrip("."), maxsplit=1)
        terms: list[str] = []
        if said and _LEVEL.match(said[0]):
            terms.append(said.pop())
        while pieces and pieces[-1].after_comma:
            text = pieces[-1].text
            is_term = Words(text).sees(TERMS) or pieces[-1] in not_own or _LEVEL.match(text)
            is_prose = said or (terms and Words(terms[-1]).match(TERMS) == "description")
            if not is_term and not (is_prose and not self._labels.starts_an_entry(text)):
                break
            (said if said else terms).append(pieces.pop().text)
            source += f", {text}"
        if (aside := _BRACKETED.search(name)) and not _LEVEL.match(aside[0]):
            name = name[: aside.start()]
            terms[:0] = (each.strip() for each in aside[1].split(","))
        level = self._level
        if found := _LEVEL_FIRST.match(name):
            name, level = name[found.end() :], int(found[1])
        elif found := _LEVEL.search(name, max(1, len(name) - _NEAR_THE_END)):
            name, level = name[: found.start()], _level(found)
        for term in list(terms):
            if found := _LEVEL.match(term):
                level = _level(found)
                terms.remove(term)
        rules = [self._term(kind, each) for each in terms]
        try:
            claim = mentioned_power(source, name.strip(LEADER), kind, level, rules, ", ".join(said))
        except Refusal as refusal:
            yield Omission(source, refusal.phrase)
        else:
            has_effects = any(Words(each).match(TERMS) == "effect" for each in terms)
            yield replace(claim, fixed=has_effects)

    def _term(self, kind: str, text: str) -> str:
        """`Rabia 1` is a cost, but a fetish's Gnosis is the difficulty of waking it."""
        found = _COST.fullmatch(text)
        if not found or not (key := self._labels.key_of(found[2] or found[3])):
            return text
        pool, points = (found[2] or found[3]).strip(LEADER), found[1] or found[4]
        if kind == "fetish" and key == self._labels.jargon.of_gear:
            return f"roll {pool} dif {points}"
        return f"cost {points} {pool}"


def _noted(label: str, text: str) -> Claim:
    return note(f"{label}: {text}", text if squeezed(label) in _PLAIN_NOTES else f"{label}: {text}")


def _cells(line: str) -> list[str]:
    delimiter = next((each for each in "\t;|" if each in line), ",")
    return [each.strip() for each in line.strip().removeprefix("|").split(delimiter)]


def _level(found: re.Match[str]) -> int:
    return int(found[1]) if found[1] else len(found[2])
