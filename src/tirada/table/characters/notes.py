"""What is written about a character, besides its traits."""

from tirada.language import Refusal
from tirada.table.drafting.draft import Draft
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.model.values import Record

LONGEST_NOTES = 15_000


class Notes(Record, frozen=True, tag="notes"):
    """By character."""

    text: str


def notes_of(view: Lookup, character: Character) -> str:
    notes = view.get(Notes, character.id)
    return notes.text if notes else ""


def write(draft: Draft, character: Character, text: str) -> None:
    text = "\n".join(line.rstrip() for line in text.strip().splitlines())
    if len(text) > LONGEST_NOTES:
        raise Refusal("notes.too_long", length=len(text), limit=LONGEST_NOTES)
    if text:
        draft.put(Notes(character.id, text))
    else:
        draft.drop(Notes, character.id)
