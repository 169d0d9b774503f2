"""What a failed test of fear or of insanity does to a character."""

import msgspec
from msgspec.structs import replace

from tirada.games.cthulhutech.rules.bodies import Person
from tirada.games.cthulhutech.rules.traits import MOST_INSANITY
from tirada.language import phrase
from tirada.table.cards.effects import Duration, Effect, Span
from tirada.table.cards.powers import Condition
from tirada.table.drafting.draft import Draft
from tirada.table.effects import conditions
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.model.values import Record

FEAR, INSANITY = "fear", "insanity"


class HorrorTable(Record, frozen=True, tag="ct.horror_table"):
    """By `FEAR` or `INSANITY`: the GM's own, in place of the default. Only GMs read it."""

    rows: dict[int, Condition]


class _Row(msgspec.Struct):
    name: str
    effects: tuple[Effect, ...] = ()
    lasts: Duration = Duration(Span.ALWAYS)


def table(view: Lookup, key: str) -> dict[int, Condition]:
    """By the lowest face of a d10 that draws each, or by the insanity that brings it."""
    if own := view.get(HorrorTable, key):
        return dict(sorted(own.rows.items()))
    rows = msgspec.convert(view.game.rule_book.data[key], dict[int, _Row], str_keys=True)
    return {
        start: Condition(phrase(f"ct.horror.effect.{row.name}"), row.effects, row.lasts)
        for start, row in rows.items()
    }


def fright(view: Lookup, face: int) -> Condition | None:
    reached = [each for start, each in table(view, FEAR).items() if start <= face]
    return reached[-1] if reached else None


def set_insanity(draft: Draft, character: Character, points: int) -> None:
    """With the conditions of the steps that it passes, either way."""
    person = draft.need(Person, character.id)
    before, after = person.insanity, max(0, min(points, MOST_INSANITY))
    draft.put(replace(person, insanity=after))
    if after != before:
        draft.disclose(character, "ct.horror.insanity_moved", before=before, after=after)
    for step, condition in table(draft, INSANITY).items():
        if before < step <= after:
            conditions.begin(draft, character, condition)
        elif after < step <= before:
            conditions.end_called(draft, character, condition.name)
