"""Posting what a member says, in the voice that they have now."""

from tirada.language import Refusal
from tirada.table.drafting.command import Access
from tirada.table.drafting.draft import Draft
from tirada.table.engine.inline_rolls import roll_within
from tirada.table.model.posts import Picture, Prose, Voice
from tirada.table.model.records import Character
from tirada.table.rolls.reading.spoken_rolls import offered_rolls
from tirada.table.turns import floor


def speak(draft: Draft, text: str) -> None:
    if draft.scene.off_topic:
        publish(draft, Prose(Voice.OFF_TOPIC, text))
        return
    require_voice(draft)
    character = draft.character
    voice = Voice.SPEECH if character or draft.walk_on else Voice.NARRATION
    if character is None and not draft.member.is_gm:
        voice = Voice.OFF_TOPIC
    publish(draft, Prose(voice, text), character)


def publish(draft: Draft, card: Prose | Picture, speaker: Character | None = None) -> None:
    """A reply never has a reader whom its original lacks, or it would give that one away."""
    original, draft.replying_to = draft.replying_to, None
    if original and original.scene != draft.scene.id:
        raise Refusal("reply.other_scene")
    secret, audience = original.audience if original else None, draft.audience
    if secret and not (audience and set(audience.members) <= set(secret.members)):
        raise Refusal("reply.too_open")
    in_play = isinstance(card, Picture) or card.voice is not Voice.OFF_TOPIC
    voice = speaker or (draft.walk_on if in_play else None)
    post = draft.post(card, voice, reply_to=original.id if original else None)
    if isinstance(card, Prose) and in_play:
        roll_within(draft, post, card)
        draft.reply += offered_rolls(draft, card.text)


def require_voice(draft: Draft) -> None:
    """A whisper to the GM alone works whoever has the floor."""
    to_gm = draft.audience is not None and set(draft.audience.members) <= {draft.member.id}
    if not (to_gm or draft.scene.off_topic):
        floor.require(draft, Access.ACTION, speaking=True)
