"""A file, tried field by field on a copy of the table, and the one message that would save it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from msgspec.structs import replace

from tirada.formats.sheets.formats import Reader, reader_of
from tirada.formats.sheets.notes import with_notes_as_one
from tirada.language import Label, Language, Refusal, fold, phrase, say
from tirada.library import FAIR_DICE
from tirada.table.characters import membership
from tirada.table.characters.notes import notes_of
from tirada.table.commands.characters.sheets import editable
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.drafting.view import View
from tirada.table.effects import casting, wording
from tirada.table.engine import dispatch
from tirada.table.engine.transcript import MemoryTable
from tirada.table.filing import sheet_document
from tirada.table.growth import purchases
from tirada.table.model.records import Character, Role
from tirada.table.syntax.words import LONGEST_NAME, Words, quoted
from tirada.table.system.game import Game, sheets_of
from tirada.table.system.sheet_io import Claim, Omission

_LONGEST_SOURCE = 100


@dataclass(frozen=True, slots=True)
class Import:
    name: str | None  # the one in the file, which renames nobody
    understood: tuple[Label, ...]
    omissions: tuple[Omission, ...]
    message: str  # empty when the sheet already says all that the file does
    sheet: dict[str, Any]  # as it would be exported afterwards


def rehearse(view: View, character: Character, data: bytes | str, language: Language) -> Import:
    """What this member's import would do to that sheet. Nothing is changed."""
    return _rehearse(view, character, reader_of(data), language)


def rehearse_alone(game: Game, data: bytes | str, language: Language) -> Import:
    """A GM's import to a blank sheet: a vehicle's, if more of the file fits there."""
    read = reader_of(data)
    imports, refusals = [], []
    for vehicle in (False, True) if game.sheets.sheet_io().has_vehicles else (False,):
        table = MemoryTable(game, FAIR_DICE)
        table.seat("GM", Role.GM)
        view = table.view(table.member("GM"))
        draft = Draft(view.state, view.member, view.scene, table.sources)
        character = membership.create_character(draft, "X", "player", vehicle)
        try:
            imports.append(_rehearse(draft.sequel(), character, read, language))
        except Refusal as refusal:
            refusals.append(refusal)
    if not imports:
        raise refusals[0]
    return max(imports, key=lambda each: len(each.understood))


def _rehearse(view: View, character: Character, read: Reader, language: Language) -> Import:
    rehearsal = _Rehearsal(view, character, language)
    name, findings = read(view, character)
    findings = with_notes_as_one(findings, notes_of(view, character), language)
    claims, conflicts = _agreed([each for each in findings if isinstance(each, Claim)], rehearsal)
    order = {
        key: at for at, key in enumerate(sheets_of(view).sheet_io().fields(view, character).labels)
    }
    claims.sort(key=lambda it: (it.command != "skill", order.get(it.key, len(order))))
    # What a later field makes room for, such as a wound of another kind, fits the second time.
    refused = [claim for claim in claims if rehearsal.attempt(claim)]
    omissions = [
        *(omission for claim in refused if (omission := rehearsal.attempt(claim))),
        *conflicts,
        *(each for each in findings if isinstance(each, Omission)),
    ]
    listed = {
        (source := shown(say(each.source, language), _LONGEST_SOURCE), each.reason.key): Omission(
            source, each.reason
        )
        for each in omissions
    }
    if not rehearsal.understood:
        if first := next(iter(listed.values()), None):
            raise Refusal("sheet_file.nothing_but", source=first.source, reason=first.reason)
        raise Refusal("sheet_file.nothing")
    return Import(
        shown(name or "", LONGEST_NAME) or None,
        tuple(rehearsal.understood),
        tuple(listed.values()),
        rehearsal.message(rehearsal.changes),
        sheet_document.export(rehearsal.draft, character),
    )


def _agreed(claims: list[Claim], rehearsal: "_Rehearsal") -> tuple[list[Claim], list[Omission]]:
    """One claim for each thing, and none for a thing on which the file contradicts itself."""
    by_key = defaultdict(list)
    for claim in claims:
        by_key[claim.key].append(claim)
    agreed, conflicts = [], []
    for same in by_key.values():
        meanings, meant = set(), []
        for claim in same:
            try:
                meaning = rehearsal.meaning(claim) if len(same) > 1 else claim.value
            except Refusal as refusal:
                conflicts.append(Omission(claim.source, refusal.phrase))
            else:
                meanings.add(fold(say(meaning, Language.ENGLISH)))
                meant.append(claim)
        if len(meanings) == 1:
            agreed.append(meant[0])
        else:
            conflicts += [Omission(claim.source, phrase("sheet_file.conflict")) for claim in meant]
    return agreed, conflicts


def shown(text: str, longest: int) -> str:
    """A file's text, safe to print in a terminal and short enough to list."""
    line = " ".join(text[: longest * 10].split())
    line = "".join(letter if letter.isprintable() else "�" for letter in line)
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


class _Rehearsal:
    def __init__(self, view: View, character: Character, language: Language) -> None:
        ids = count()
        sources = Sources(FAIR_DICE, lambda: f"rehearsal{next(ids)}", 0)
        self.draft = Draft(view.state, view.member, view.scene, sources)
        self.understood: list[Label] = []
        self.changes: list[Claim] = []
        self._character = character
        self._language = language
        self._length = 0
        editable(self.draft, Words(f"{quoted(character.name)}:"))

    def attempt(self, claim: Claim) -> Omission | None:
        if claim.is_given:
            self.understood.append(claim.value)
            return None
        if claim.command == "power" and not claim.fixed and self._power(self.draft, claim):
            self.understood.append(self._power(self.draft, claim))
            return None
        after = self.draft.sequel()
        try:
            description = self._apply(after, claim)
        except Refusal as refusal:
            if claim.plainer:
                return self.attempt(claim.plainer)
            return self._unless_already_so(claim, refusal)
        if self._differs(after, claim):
            length = self._length + len(self._line(claim)) + 1
            parts = 2 + sum(each.command != "sheet" for each in self.changes)
            if length > dispatch.LONGEST_IMPORT or parts > dispatch.MOST_IMPORTED_PARTS:
                return Omission(claim.source, phrase("sheet_file.next_time"))
            self.draft, self._length = after, length
            self.changes.append(claim)
        self.understood.append(description)
        return None

    def _power(self, view: View, claim: Claim) -> Label:
        """As the sheet has it, if it does."""
        power = casting.power_names(view, self._character.id).get(self._name(claim))
        return wording.described(view, power) if power else ""

    def _name(self, claim: Claim) -> str:
        return Words(say(claim.subject, self._language)).until()

    def meaning(self, claim: Claim) -> Label:
        """Words are as the table takes them: `homid` is `homínido`, and `Pura` is no breed."""
        if claim.key in sheets_of(self.draft).sheet_io().worded:
            return self._apply(self.draft.sequel(), claim)
        return claim.value

    def message(self, claims: list[Claim]) -> str:
        """New skills, all the traits as one edit, the gear, and the notes, which take the rest."""
        skills = [self._line(claim) for claim in claims if claim.command == "skill"]
        others = (claim for claim in claims if claim.command not in ("skill", "sheet"))
        gear = map(self._line, sorted(others, key=lambda claim: claim.command == "notes"))
        traits = ", ".join(self._typed(claim) for claim in claims if claim.command == "sheet")
        edit = [f"/sheet {quoted(self._character.name)}: {traits}"] if traits else []
        return "\n".join([*skills, *edit, *gear])

    def _unless_already_so(self, claim: Claim, refusal: Refusal) -> Omission | None:
        """A player's file may well hold the damage that the sheet has. That is no omission."""
        as_gm = self.draft.sequel()
        as_gm.member = replace(as_gm.member, role=Role.GM)
        with suppress(Refusal):
            description = self._apply(as_gm, claim)
            if not self._differs(as_gm, claim):
                self.understood.append(description)
                return None
        return Omission(claim.source, refusal.phrase)

    def _apply(self, draft: Draft, claim: Claim) -> Label:
        if claim.command == "power" and purchases.must_pay(draft, self._character):
            raise Refusal("sheet_file.must_be_bought")
        if claim.command != "sheet":
            dispatch.read(draft, self._line(claim))
            if claim.command == "power":
                return self._power(draft, claim)
            if claim.command == "notes":
                return phrase("sheet_file.saved.notes", text=shown(str(claim.value), 200))
            key = f"sheet_file.saved.{claim.command}"
            return phrase(key, name=self._name(claim), terms=claim.value)
        changes = purchases.edit(draft, self._character, Words(self._typed(claim)))
        if len(changes) != 1:
            raise Refusal("sheet_file.odd_value")
        return changes[0]

    def _differs(self, after: Draft, claim: Claim) -> bool:
        if claim.command == "skill":
            return True
        if claim.command == "power":
            id = self._character.id
            return casting.powers_of(after, id) != casting.powers_of(self.draft, id)
        if claim.command == "notes":
            return notes_of(after, self._character) != notes_of(self.draft, self._character)
        sheets = sheets_of(after)
        # A derived value that is right is left to follow the traits that it comes from.
        is_derived = claim.key in sheets.sheet_io().derived and not claim.fixed
        look = sheets.data if is_derived else sheet_document.statistics
        return look(after, self._character) != look(self.draft, self._character)

    def _typed(self, claim: Claim) -> str:
        return claim.typed(self._language)

    def _line(self, claim: Claim) -> str:
        if claim.command != "skill":
            return f"/{claim.command} {quoted(self._character.name)}: {self._typed(claim)}"
        parts = (say(part, self._language) for part in (claim.subject, claim.value) if part)
        is_secret = self.draft.is_guarded(self._character) or self._character.hidden
        return f"/skill {'hidden ' if is_secret else ''}{': '.join(parts)}"
