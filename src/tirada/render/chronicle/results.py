"""A chronicle has no script to fill its `[[rolls]]` in, so their results go into the sentence."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tirada.language import Language, say
from tirada.render.text import result_name
from tirada.table.model.posts import Post, Prose
from tirada.table.syntax import inline

_SPECIAL = re.compile(r"[\\`*_~<\[\]]")


def with_results(posts: Sequence[Post], language: Language) -> list[Post]:
    """From the cards among those posts, which have been through the gate."""
    cards = {post.id: post for post in posts if not post.struck}

    def told(card: Prose) -> Prose:
        def worded(place: int, words: str) -> str:
            ids = card.inline[place] if place < len(card.inline) else ()
            results = ", ".join(filter(None, (_result(cards.get(id), language) for id in ids)))
            parts = _escaped(words) * (words != inline.HIDDEN or not results), results
            return f"\\[{': '.join(filter(None, parts))}\\]"

        return replace(card, text=inline.with_rolls(card.text, worded), inline=())

    return [
        replace(it, card=told(it.card)) if isinstance(it.card, Prose) and it.card.inline else it
        for it in posts
    ]


def _result(post: Post | None, language: Language) -> str:
    if post is None or (roll := next(post.card.rolls(), None)) is None:
        return ""
    parts = str(roll.total), say(result_name(roll) or "", language)
    return f"**{_escaped(' · '.join(filter(None, parts)))}**"


def _escaped(words: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", words)
