"""The sheets of a game that a file defines, as the table sees them. With no file they are free."""

from typing import Any

from msgspec.structs import replace

from tirada.dice.result import Part
from tirada.games.defined import sheet_layout
from tirada.games.defined.file.definition import Definition
from tirada.games.defined.file.source import LARGEST_NUMBER
from tirada.games.defined.sheet import (
    Sheet,
    as_rolled,
    base_values,
    level,
    most_of,
    sheet_of,
    values_now,
    with_number,
)
from tirada.games.defined.sheet_io import DefinedSheetIO
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.language.spelling import fold
from tirada.table.cards.effects import Occasion
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import modifiers
from tirada.table.model.layout import Blocks
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, valid_name, within
from tirada.table.system.game import effect_rules_of
from tirada.table.system.sheets import Sheets

MOST_OWN_FIELDS = 200
LONGEST_TEXT = 190
_XP = (phrase("sheet.xp"), "xp"), ("px", "xp"), ("xp", "xp")


class DefinedSheets(Sheets):
    adds_to_dice = True

    def __init__(self, game: Definition) -> None:
        self._game = game
        self._labels = game.labels
        self._names = [(name, key) for key, it in self._labels.items() for name in (it, key)]
        self._rolled = Vocabulary(each for each in self._names if each[1] not in game.texts)

    def _own(self, view: View, only_numbers: bool) -> list[tuple[Label, str]]:
        """The free-form fields of the sheets that this member can read."""
        sheets = view.known.all(Sheet).values()
        return [
            (name, key)
            for sheet in sheets
            for key, name in sheet.own.items()
            if key in sheet.numbers or not only_numbers
        ]

    def traits(self, view: View) -> Vocabulary[str]:
        own = self._own(view, only_numbers=True)
        return Vocabulary([*self._rolled.names, *own]) if own else self._rolled

    def fields(self, view: View) -> Vocabulary[str]:
        return Vocabulary([*self._names, *self._own(view, only_numbers=False), *_XP])

    def label(self, view: View, trait: str) -> Label:
        own = (name for name, key in self._own(view, only_numbers=False) if key == trait)
        return self._labels.get(trait) or next(own, trait)

    def rating(self, view: View, character: Character, trait: str) -> int:
        return values_now(view, self._game, sheet_of(view, character.id)).get(trait, 0)

    def rolled_parts(self, view: View, character: Character, trait: str) -> tuple[Part, ...]:
        game, sheet, label = self._game, sheet_of(view, character.id), self.label(view, trait)
        base = base_values(game, sheet)
        if trait not in base and view.controls(character):
            raise Refusal("defined.no_such_field", name=character.name, field=label)
        parts = [Part(label, as_rolled(game, trait, base))]
        for each in modifiers.modifiers_for(view, sheet.id, Occasion(traits=tuple(base))):
            base[each.subject.removeprefix("trait:")] += each.amount
            if change := as_rolled(game, trait, base) - sum(part.value for part in parts):
                parts.append(Part(each.source, change))
        return tuple(parts)

    def blank(self, character: Character) -> Sheet:
        return Sheet(character.id)

    def edit(self, draft: Draft, character: Character, words: Words) -> list[Label]:
        sheet, changes = sheet_of(draft, character.id), list[Label]()
        while not words.done:
            if words.take(",|;"):
                continue
            if sheet.own and words.take("quitar|remove"):
                key = words.choose(Vocabulary((it, key) for key, it in sheet.own.items()), "trait")
                changes.append(phrase("sheet.value", name=sheet.own[key], value="—"))
                sheet = _without(sheet, key)
                continue
            sheet, key = self._field(draft, sheet, words)
            name = sheet.own.get(key) or self._labels.get(key) or phrase("sheet.xp")
            sheet, value = self._set(draft, sheet, key, name, words)
            changes.append(phrase("sheet.value", name=name, value=value))
        draft.put(sheet)
        return changes

    def _field(self, view: View, sheet: Sheet, words: Words) -> tuple[Sheet, str]:
        """Consume its name. On a free-form sheet, that is all up to a colon or a number."""
        known = Vocabulary([*self._names, *((it, key) for key, it in sheet.own.items()), *_XP])
        if self._game.traits:
            key = words.choose(known, "trait")
        else:
            name = _free_name(words)
            key = known.get(name) or f"own {fold(name)}"
            if known.get(name) is None:
                if len(sheet.own) >= MOST_OWN_FIELDS:
                    raise Refusal("sheet.too_many", limit=MOST_OWN_FIELDS)
                sheet = replace(sheet, own={**sheet.own, key: name})
        words.take(":")
        words.take("=")
        return sheet, key

    def _set(
        self, view: View, sheet: Sheet, key: str, name: Label, words: Words
    ) -> tuple[Sheet, Label | int]:
        game, base = self._game, base_values(self._game, sheet)
        if key == "xp":
            if not view.member.is_gm:
                raise Refusal("sheet.gm_sets", name=name)
            points = words.new_value(name, sheet.xp, 0, 99_999)
            return replace(sheet, xp=points), points
        if key in game.tracks:
            value = words.new_value(name, base[key], 0, most_of(game, key, base))
        elif trait := game.traits.get(key):
            if trait.derived and words.take("auto"):
                return _without(sheet, key), phrase("defined.derived_again")
            lowest, highest = trait.range
            is_creature = view.need(Character, sheet.id).owner is None
            value = words.new_value(
                name, base[key], lowest, LARGEST_NUMBER if is_creature else highest
            )
        elif key in game.texts or not _is_at_a_number(words):
            text = words.until(",", ";")
            if len(text) > LONGEST_TEXT or not text.isprintable():
                raise Refusal("defined.long_text", name=name, limit=LONGEST_TEXT)
            numbers = {each: it for each, it in sheet.numbers.items() if each != key}
            return replace(sheet, numbers=numbers, texts={**sheet.texts, key: text}), text or "—"
        else:
            value = _free_number(words, name, sheet.numbers.get(key))
            sheet = replace(
                sheet, texts={it: text for it, text in sheet.texts.items() if it != key}
            )
        return with_number(sheet, key, value), value

    def copy(self, draft: Draft, original: Character, copy: Character) -> None:
        sheet = sheet_of(draft, original.id)
        numbers = {key: it for key, it in sheet.numbers.items() if key not in self._game.tracks}
        draft.put(replace(sheet, id=copy.id, numbers=numbers, xp=0))

    def remove(self, draft: Draft, character: Character) -> None:
        draft.drop(Sheet, character.id)

    def heal(self, draft: Draft, character: Character, words: Words) -> None:
        rules, points = effect_rules_of(draft), words.count(phrase("sheet.heal"), 1, LARGEST_NUMBER)
        kind = "" if words.done else words.choose(rules.harm_names(), "harm")
        rules.mend(draft, character, points, kind)

    def experience(self, view: View, character: Character) -> int:
        return sheet_of(view, character.id).xp

    def award(self, draft: Draft, character: Character, experience: int) -> None:
        sheet = sheet_of(draft, character.id)
        draft.put(replace(sheet, xp=within(phrase("sheet.xp"), sheet.xp + experience, 0, 99_999)))

    def condition(self, view: View, character: Character) -> Phrase:
        if not any(each.takes_damage for each in self._game.tracks.values()):
            return Phrase("defined.no_health.unhurt")
        return Phrase(f"defined.level.{level(self._game, sheet_of(view, character.id))}")

    def layout(self, view: View, character: Character) -> Blocks:
        return sheet_layout.layout(view, self._game, character)

    def data(self, view: View, character: Character) -> dict[str, Any]:
        game, sheet = self._game, sheet_of(view, character.id)
        base, keys = base_values(game, sheet), (*game.traits, *sheet.own)
        texts = (key for key in (*game.texts, *sheet.own) if key in sheet.texts)
        return {
            "traits": {sheet.own.get(key, key): base[key] for key in keys if key in base},
            "tracks": {key: base[key] for key in game.tracks},
            "texts": {sheet.own.get(key, key): sheet.texts[key] for key in texts},
            "xp": sheet.xp,
        }

    def sheet_io(self) -> DefinedSheetIO:
        return DefinedSheetIO(self._game)


def _without(sheet: Sheet, key: str) -> Sheet:
    numbers = {each: it for each, it in sheet.numbers.items() if each != key}
    texts, own = ({k: v for k, v in it.items() if k != key} for it in (sheet.texts, sheet.own))
    return replace(sheet, numbers=numbers, texts=texts, own=own)


def _free_name(words: Words) -> str:
    first = words.at
    if is_quoted(words.peek()):
        words.at += 1
    while not is_quoted(words.peek(-1) if words.at > first else "") and words.peek()[:1].isalpha():
        words.at += 1
    name = Words(words.since(first)).until() if words.at > first else ""
    if not name[:1].isalpha() or words.done or words.peek() in (",", ";"):
        raise Refusal("defined.name_and_value", text=name or words.rest()[:40])
    return valid_name(name, forbidden='"+-')


def _is_at_a_number(words: Words) -> bool:
    """And not at a text that starts with one, as `7/10` and `2 espadas cortas` do."""
    start = words.at
    has_colon = ":" in (words.peek(-1), words.peek(-2) if words.peek(-1) == "=" else "")
    found = words.integer() is not None
    found = found and (words.peek() in ("", ",", ";") or (words.peek().isalpha() and not has_colon))
    words.at = start
    return found


def _free_number(words: Words, name: Label, now: int | None) -> int:
    if now and words.is_at_change:
        first, change = words.at, words.integer() or 0
        refusal = Refusal("defined.set_or_change", name=name, value=change, result=now + change)
        raise refusal.offering(words.since(first), f"= {now + change}", f"= {change}")
    return words.number(name, -999_999, 999_999)
