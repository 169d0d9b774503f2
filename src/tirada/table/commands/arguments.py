"""Reading which character or post a command is about."""

import re

from tirada.language import Refusal
from tirada.table.drafting.draft import Draft
from tirada.table.model.posts import Post
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words

ID_AND_TEXT = r"([A-Za-z0-9_-]{1,64})\s*(.*)"


def own_character(draft: Draft, words: Words) -> Character:
    """Consume an optional `NAME:`, which must be this member's to play."""
    start = words.at
    id = words.match(draft.names())
    if id is None or not (words.take(":") or words.done):
        words.at = start
        if id is None and draft.character is None and ":" in words.text:
            raise words.unknown(draft.names(), "character")
        return draft.actor
    character = draft.need(Character, id)
    if not draft.controls(character):
        raise Refusal("character.not_yours")
    return character


def named_post(draft: Draft, words: Words) -> tuple[Post, str]:
    """Consume `#id`, and give that post and the text after it."""
    match = re.fullmatch("#" + ID_AND_TEXT, words.rest(), re.DOTALL)
    if match is None:
        raise Refusal("post.which")
    if draft.about is None or draft.about.id != match[1] or draft.about.removed:
        raise Refusal("post.unknown")
    return draft.about, match[2]
