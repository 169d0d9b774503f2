"""The GM answering what a player has asked for."""

from tirada.language import Refusal, phrase
from tirada.table.cards.requests import Harming, Presenting
from tirada.table.characters import requests
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import casting
from tirada.table.growth import creation, purchases
from tirada.table.syntax.words import Words
from tirada.table.turns import turn_order


@command("approve", "aprobar", "approve", Access.GM)
def approve(draft: Draft, words: Words) -> None:
    """`NAME[: N | ficha] [no]`, where N counts that character's requests from the oldest."""
    character = draft.named_before_number(words)
    words.take(":")
    pending = requests.pending(draft, character)
    if words.take("ficha|sheet"):
        (creation.approve if words.switch() else creation.reopen)(draft, character)
        return
    if not pending:
        if not words.done:
            raise Refusal("request.none", name=character.name)
        creation.approve(draft, character)
        return
    place = words.number(phrase("request.which"), 1, len(pending)) if words.peek().isdigit() else 1
    request = pending[place - 1]
    requests.withdraw(draft, character, lambda each: each is request)
    if not words.switch():
        draft.confide(character, "request.declined", what=request.summary)
    elif isinstance(request.subject, Harming):
        draft.confide(character, "request.approved", what=request.summary)
        casting.allow(draft, character, request.subject)
    elif isinstance(request.subject, Presenting):
        creation.approve(draft, character)
    else:
        purchases.buy(draft, character, request)
    turn_order.pass_if_spent(draft)


COMMANDS = (approve,)
