"""CthulhuTech's sheets, as the table sees them."""

from typing import Any

from msgspec.structs import replace

from tirada.games.cthulhutech.files.sheet_io import FramewerkSheetIO
from tirada.games.cthulhutech.panels import desk, sheet_layout
from tirada.games.cthulhutech.play import editing, equipment, ordeals
from tirada.games.cthulhutech.rules import harm, ledger
from tirada.games.cthulhutech.rules.bodies import (
    Level,
    Mech,
    Person,
    base_rating,
    base_trait,
    level_of,
    orgone_left,
    sheet_of,
    value_of,
)
from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, DERIVED, NAMES, ROLLED
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.exchange import report
from tirada.table.cards.fight import Fight
from tirada.table.commands.characters.sheets import copy_character
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects.reading import MOST_DAMAGE
from tirada.table.model.layout import Blocks, Text
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words, within
from tirada.table.system.sheets import Sheets


class FramewerkSheets(Sheets):
    def traits(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, ROLLED)

    def fields(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, (*editing.PERSON_FIELDS, *editing.MECH_RANGES))

    def label(self, view: View, trait: str) -> Label:
        return NAMES.label(view, trait)

    def rating(self, view: View, character: Character, trait: str) -> int:
        return value_of(view, sheet_of(view, character), trait)

    def blank(self, character: Character) -> Person | Mech:
        return Mech(character.id, size="medium") if character.vehicle else Person(character.id)

    def create(self, draft: Draft, character: Character) -> None:
        super().create(draft, character)
        if character.owner and not character.vehicle:
            ledger.grant(draft, character.id, draft.number("drama", "start"))

    def edit(self, draft: Draft, character: Character, words: Words) -> list[Label]:
        body = sheet_of(draft, character)
        if isinstance(body, Mech):
            return editing.edit_mech(draft, body, words)
        return editing.edit_person(draft, body, words)

    def copy(self, draft: Draft, original: Character, copy: Character) -> None:
        """A pilot's copy comes in a copy of their mecha."""
        body = sheet_of(draft, original)
        if isinstance(body, Mech):
            draft.put(replace(body, id=copy.id, damage=0, down=(), pilot=None, last_pilot=None))
            return
        draft.put(replace(body, id=copy.id, damage=0, drama=0, xp=0, mech=None, orgone_spent=0))
        if body.mech:
            equipment.seat_pilot(
                draft, copy, copy_character(draft, draft.need(Character, body.mech))
            )

    def remove(self, draft: Draft, character: Character) -> None:
        body = sheet_of(draft, character)
        if isinstance(body, Person):
            equipment.dismount(draft, body)
            ledger.lift_hindrance(draft, character.id, 0)
            draft.drop(ledger.Ledger, character.id)
            draft.drop(ordeals.LastFright, character.id)
        elif body.pilot:
            if any(body.pilot in fight.sides for fight in draft.all(Fight).values()):
                raise Refusal("character.busy_in_fight", name=character.name)
            equipment.dismount(draft, draft.need(Person, body.pilot))
        draft.drop(type(body), character.id)

    def follow(self, draft: Draft, before: Character, character: Character) -> None:
        body = sheet_of(draft, character)
        if isinstance(body, Mech):
            if body.pilot:
                pilot = draft.need(Character, body.pilot)
                if pilot.owner != character.owner:
                    raise Refusal("ct.mech.has_pilot", name=character.name)
                draft.put(replace(character, id=pilot.id, name=pilot.name, vehicle=False))
            return
        if body.mech:
            equipment.seat_pilot(draft, character, draft.need(Character, body.mech))
        if character.owner != before.owner:
            equipment.hand_over_parked(draft, before, character)

    def heal(self, draft: Draft, character: Character, words: Words) -> None:
        """A number of points or, for a mecha, the name of a part that has shut down."""
        body = sheet_of(draft, character)
        if isinstance(body, Mech) and (part := words.match(Vocabulary((n, n) for n in body.down))):
            draft.put(replace(body, down=tuple(name for name in body.down if name != part)))
            draft.confide(character, "ct.harm.restored", systems=(part,))
            return
        points = words.number(phrase("sheet.heal"), 1, MOST_DAMAGE)
        if not body.damage:
            draft.reply.append(Text(phrase("ct.harm.nothing_to_mend", name=character.name)))
        report(draft, character, harm.mend(draft, body, points))

    def experience(self, view: View, character: Character) -> int:
        body = sheet_of(view, character)
        return body.xp if isinstance(body, Person) else 0

    def award(self, draft: Draft, character: Character, experience: int) -> None:
        body = sheet_of(draft, character)
        if isinstance(body, Mech):
            raise Refusal("ct.mech.no_pilot_itself", name=character.name)
        draft.put(replace(body, xp=within(phrase("sheet.xp"), body.xp + experience, 0, 99_999)))

    def is_dead(self, view: View, character: Character) -> bool:
        return level_of(view, sheet_of(view, character)) is Level.DEAD

    def condition(self, view: View, character: Character) -> Phrase:
        return harm.condition(view, sheet_of(view, character))

    def layout(self, view: View, character: Character) -> Blocks:
        return sheet_layout.layout(view, character)

    def data(self, view: View, character: Character) -> dict[str, Any]:
        body = sheet_of(view, character)
        common = {"damage": body.damage, "size": body.size}
        if isinstance(body, Mech):
            ratings = {key: base_rating(view, body, key) for key in editing.MECH_RANGES}
            return {"traits": ratings, **common, "drama": None, "xp": None, "down": list(body.down)}
        traits = {key: base_trait(view, body, key) for key in (*ATTRIBUTES, *DERIVED, *body.traits)}
        mind = {"orgone": orgone_left(view, body), "insanity": body.insanity}
        return {"traits": traits, **common, **mind, "drama": body.drama, "xp": body.xp}

    def sheet_io(self) -> FramewerkSheetIO:
        return FramewerkSheetIO()

    def gm_tools(self, view: View) -> Blocks:
        return desk.gm_tools(view)

    def episode_review(self, view: View) -> Blocks:
        return desk.episode_review(view)

    def end_episode(self, draft: Draft) -> None:
        ledger.close_episode(draft)
