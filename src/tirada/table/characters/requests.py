"""A character's queue of requests to the GM."""

from collections.abc import Callable

from tirada.language import Refusal
from tirada.table.cards.requests import MOST_REQUESTS, Request, Requests
from tirada.table.drafting.draft import Draft
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character


def pending(view: Lookup, character: Character) -> tuple[Request, ...]:
    return (view.get(Requests, character.id) or Requests(character.id)).pending


def ask(draft: Draft, character: Character, request: Request) -> None:
    earlier = pending(draft, character)
    if len(earlier) >= MOST_REQUESTS:
        raise Refusal("request.too_many", name=character.name, limit=MOST_REQUESTS)
    draft.put(Requests(character.id, (*earlier, request)))


def withdraw(draft: Draft, character: Character, which: Callable[[Request], bool]) -> list[Request]:
    """Gives those that it took out."""
    # Read without noting it, or undoing an unrelated request would be refused.
    held = draft.all(Requests).get(character.id)
    taken = [each for each in held.pending if which(each)] if held else []
    if taken:
        kept = tuple(each for each in pending(draft, character) if not which(each))
        draft.put(Requests(character.id, kept))
    return taken
