"""Werewolf's sheets, as the table sees them."""

from typing import Any

from msgspec.structs import replace

from tirada.games.werewolf.files.sheet_io import StorytellerSheetIO
from tirada.games.werewolf.panels import desk, renown, sheet_layout
from tirada.games.werewolf.play import editing
from tirada.games.werewolf.rules import health
from tirada.games.werewolf.rules.sheet import Harm, Sheet, condition, rating, sheet_of
from tirada.games.werewolf.rules.traits import ATTRIBUTES, NAMES, POOLS, RENOWN, ROLLED
from tirada.language import Label, Phrase, phrase
from tirada.table.cards.exchange import report
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks, Text
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words, within
from tirada.table.system.sheets import Sheets

_MOST_LEVELS = 99
_ALWAYS_LISTED = (*ATTRIBUTES, *POOLS, *RENOWN, "rank")


class StorytellerSheets(Sheets):
    def traits(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, ROLLED)

    def fields(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, editing.FIELDS)

    def label(self, view: View, trait: str) -> Label:
        return NAMES.label(view, trait)

    def rating(self, view: View, character: Character, trait: str) -> int:
        return rating(view, sheet_of(view, character), trait)

    def blank(self, character: Character) -> Sheet:
        return Sheet(character.id)

    def edit(self, draft: Draft, character: Character, words: Words) -> list[Label]:
        return editing.edit(draft, sheet_of(draft, character), words)

    def copy(self, draft: Draft, original: Character, copy: Character) -> None:
        sheet = sheet_of(draft, original)
        full = {pool: sheet.base(pool) for pool in POOLS}
        fresh = replace(sheet, wounds={}, dead=False, dying=False, rallied_in=None, frenzy=0)
        draft.put(replace(fresh, id=copy.id, current=full, xp=0, rested=0, calm_form=None))

    def remove(self, draft: Draft, character: Character) -> None:
        draft.drop(Sheet, character.id)

    def heal(self, draft: Draft, character: Character, words: Words) -> None:
        levels = words.number(phrase("sheet.heal"), 1, _MOST_LEVELS)
        kinds = health.ANY if words.done else (words.choose(editing.harm_names(), "harm"),)
        results = health.heal(draft, character, levels, kinds)
        if not results:
            draft.reply.append(Text(phrase("ww.health.nothing_to_heal", name=character.name)))
        report(draft, character, results)

    def experience(self, view: View, character: Character) -> int:
        return sheet_of(view, character).xp

    def award(self, draft: Draft, character: Character, experience: int) -> None:
        sheet = sheet_of(draft, character)
        draft.put(replace(sheet, xp=within(phrase("sheet.xp"), sheet.xp + experience, 0, 99_999)))

    def is_dead(self, view: View, character: Character) -> bool:
        return sheet_of(view, character).dead

    def condition(self, view: View, character: Character) -> Phrase:
        return condition(sheet_of(view, character))

    def layout(self, view: View, character: Character) -> Blocks:
        return sheet_layout.layout(view, character)

    def data(self, view: View, character: Character) -> dict[str, Any]:
        sheet = sheet_of(view, character)
        return {
            "traits": {key: sheet.base(key) for key in (*_ALWAYS_LISTED, *sheet.traits)},
            "damage": sheet.damage,
            "wounds": {harm.value: sheet.wounds.get(harm, 0) for harm in Harm},
            **{pool: sheet.current.get(pool, 0) for pool in POOLS},
            "form": sheet.form,
            "breed": sheet.breed,
            "auspice": sheet.auspice,
            "tribe": sheet.tribe or None,
            "xp": sheet.xp,
            "renown": {kind: sheet.base(kind) for kind in RENOWN},
            "temporary_renown": {kind: sheet.temporary.get(kind, 0) for kind in RENOWN},
            "rank": sheet.base("rank"),
            "being": sheet.being,
            "health_levels": sheet.health_levels,
        }

    def sheet_io(self) -> StorytellerSheetIO:
        return StorytellerSheetIO()

    def gm_tools(self, view: View) -> Blocks:
        return desk.gm_tools(view)

    def episode_review(self, view: View) -> Blocks:
        return (
            (renown.review(view, folded=False), desk.restoring(view)) if view.member.is_gm else ()
        )
