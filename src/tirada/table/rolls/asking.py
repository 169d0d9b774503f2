"""A roll that waits for its character's player."""

from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.roll_card import Ask, Asks
from tirada.table.drafting.draft import Draft
from tirada.table.model.posts import GM_ONLY, Audience, Notice
from tirada.table.model.records import Character
from tirada.table.rolls.wording import summary

MOST_ASKS = 20


def ask(draft: Draft, character: Character, attempt: Attempt, secrecy: str | None = None) -> None:
    pending = (draft.get(Asks, character.id) or Asks(character.id, ())).pending
    if len(pending) >= MOST_ASKS:
        raise Refusal("ask.too_many", name=character.name, limit=MOST_ASKS)
    audience = None
    if draft.is_guarded(character) or draft.is_hidden(character):
        audience = GM_ONLY
    elif secrecy:
        audience = Audience((character.owner,) if character.owner else ())
    notice = Notice(phrase("ask.asked", name=character.name, roll=summary(draft, attempt)))
    post = draft.post(notice, audience=audience)
    rivals = draft.characters_of([(attempt.rival and attempt.rival.character) or ""])
    for each in (character, *rivals):
        draft.show(each, audience)
    draft.put(Asks(character.id, (*pending, Ask(post.id, attempt, draft.scene.id, secrecy))))
