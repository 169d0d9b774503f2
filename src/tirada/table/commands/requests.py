"""The GM answering what a player has asked for."""

from tirada.language import Refusal, phrase
from tirada.table.cards.requests import Requests
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import casting
from tirada.table.syntax.words import Words
from tirada.table.turns import turn_order


@command("approve", "aprobar", "approve", Access.GM)
def approve(draft: Draft, words: Words) -> None:
    """`NAME[: N] [no]`, where N counts that character's requests from the oldest."""
    character = draft.named_before_number(words)
    words.take(":")
    pending = (draft.get(Requests, character.id) or Requests(character.id)).pending
    if not pending:
        raise Refusal("request.none", name=character.name)
    place = words.number(phrase("request.which"), 1, len(pending)) if words.peek().isdigit() else 1
    request = pending[place - 1]
    draft.put(Requests(character.id, pending[: place - 1] + pending[place:]))
    if not words.switch():
        draft.confide(character, "request.declined", what=request.summary)
        return
    draft.confide(character, "request.approved", what=request.summary)
    casting.allow(draft, character, request.subject)
    turn_order.pass_if_spent(draft)


COMMANDS = (approve,)
