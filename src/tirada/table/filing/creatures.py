"""A character as the library keeps it, and a kept one made into a character again."""

from collections.abc import Iterable
from contextlib import suppress

from tirada.language import Label, Language, Refusal, phrase
from tirada.table.cards.library import LibraryCreature, Part
from tirada.table.characters import membership
from tirada.table.characters.notes import notes_of
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.effects.casting import powers_of
from tirada.table.filing import sheet_document
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words, quoted
from tirada.table.system.game import game_of, sheets_of
from tirada.table.system.sheet_io import CLAIMED_WITH, Claim

_PASSES = 2  # one field can move another, as a breed does the form

Trait = tuple[Claim, list[Label]]
"""As it is typed, and as it is read."""


def equip(draft: Draft, character: Character, parts: Iterable[Part]) -> None:
    """Give it those parts, with no notice of each."""
    told = len(draft.events)
    for part in parts:
        command = next((it for it in game_of(draft).commands if part.command in it.english), None)
        if command is None or part.command not in CLAIMED_WITH or part.command == "skill":
            raise Refusal("sheet_file.no_place")
        if part.text:
            words = Words(f"{quoted(character.name)}: {part.text}")
            command.run(draft, words)
            words.finish()
    del draft.events[told:]


def defined(draft: Draft, name: str, vehicle: bool, parts: Iterable[Part]) -> LibraryCreature:
    """What it takes from the library is written out, so it outlives that entry."""
    if vehicle and not sheets_of(draft).sheet_io().has_vehicles:
        raise Refusal("library.no_vehicles")
    trial = draft.sequel()
    model = _stand_in(trial, name, vehicle)
    equip(trial, model, parts)
    return kept(trial, model, name)


def kept(draft: Draft, character: Character, name: str) -> LibraryCreature:
    """Unhurt, as a copy would be."""
    trial, vehicle = draft.sequel(), character.vehicle
    fresh = _stand_in(trial, name, vehicle)
    sheets_of(trial).copy(trial, character, fresh)
    claims = claims_of(trial, fresh)
    traits = _traits(trial, _stand_in(trial, name, vehicle), claims)
    parts = [Part("sheet", ", ".join(claim.typed(Language.ENGLISH) for claim, _ in traits))]
    summary = [said for _, changes in traits for said in changes]
    for claim in (each for each in claims if each.command != "sheet"):
        parts.append(Part(claim.command, claim.typed(Language.ENGLISH)))
        summary.append(Words(str(claim.subject)).until())
    for power in powers_of(draft, character.id):
        parts.append(Part("power", f"{quoted(power.name)}, {wording.typed(draft, power)}"))
        summary.append(power.name)
    if notes := notes_of(draft, character):
        parts.append(Part("notes", f"change: {notes}"))
        summary.append(phrase("notes.title"))
    return LibraryCreature("", name, tuple(parts), tuple(summary), vehicle)


def traits_of(draft: Draft, entry: LibraryCreature) -> list[Trait]:
    trial = draft.sequel()
    model = _stand_in(trial, entry.name, entry.vehicle)
    equip(trial, model, entry.parts)
    return _traits(trial, _stand_in(trial, entry.name, entry.vehicle), claims_of(trial, model))


def belongings(entry: LibraryCreature) -> list[tuple[Label, Part]]:
    """All its parts but its traits, by name."""
    return [
        (phrase("notes.title") if each.command == "notes" else Words(each.text).until(","), each)
        for each in entry.parts
        if each.command != "sheet"
    ]


def claims_of(view: View, character: Character) -> list[Claim]:
    """Its traits and gear, in the order in which they are set, less what is derived."""
    transfer = sheets_of(view).sheet_io()
    fields, document = transfer.fields(view, character), sheet_document.statistics(view, character)
    order = {key: place for place, key in enumerate(fields.labels)}
    found = (
        it for it in sheet_document.claims_in(transfer, fields, document) if isinstance(it, Claim)
    )
    claims = (each for each in found if each.fixed or each.key not in transfer.derived)
    return sorted(claims, key=lambda each: order.get(each.key, len(order)))


def _traits(trial: Draft, blank: Character, claims: list[Claim]) -> list[Trait]:
    """Those that change a blank sheet."""
    found = []
    for _ in range(_PASSES):
        had = {each.typed(Language.ENGLISH) for each in claims_of(trial, blank)}
        for claim in (each for each in claims if each.command == "sheet"):
            if (text := claim.typed(Language.ENGLISH)) not in had:
                before = sheet_document.statistics(trial, blank)
                with suppress(Refusal):  # it may fit in the next pass
                    changes = sheets_of(trial).edit(trial, blank, Words(text))
                    if sheet_document.statistics(trial, blank) != before:
                        found.append((claim, changes))
    return found


def _stand_in(trial: Draft, name: str, vehicle: bool) -> Character:
    if trial.names().get(name):
        name = membership.numbered(name, trial.all(Character).values())
    character = trial.put(Character(trial.sources.new_id(), name, vehicle=vehicle, hidden=True))
    sheets_of(trial).create(trial, character)
    return character
