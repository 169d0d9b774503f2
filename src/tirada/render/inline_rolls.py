"""A post's prose with its rolls in place. The page fills each in from its card."""

import re

from markupsafe import Markup

from tirada.render.drawings import icon
from tirada.render.markdown import prose_html
from tirada.render.markup import fill, joined
from tirada.table.model.posts import Prose
from tirada.table.syntax import inline

_MARK = "\ue000"
# In a tag, such as a link's title, a mark is left as it is.
_MARKED = re.compile(rf"<[^>]*>|{_MARK}(\d+){_MARK}")


def prose_with_rolls(card: Prose) -> Markup:
    if not card.inline:
        return prose_html(card.text)
    text = card.text.replace(_MARK, "\ufffd")
    rolls = dict(enumerate(zip(inline.rolls_in(text), card.inline, strict=False)))
    html = prose_html(inline.with_rolls(text, lambda place, _: f"{_MARK}{place}{_MARK}"))

    def drawn(found: re.Match[str]) -> str:
        words, posts = rolls.pop(int(found[1] or -1), ("", ()))
        return joined((_roll(words, each) for each in posts), " ") or found[0]

    return Markup(_MARKED.sub(drawn, html))


def _roll(words: str, post: str) -> Markup:
    return fill(
        '<a class="inline-roll" href="#post-{}" data-roll="{}">{} {} <b data-kept></b></a>',
        post,
        post,
        icon("die"),
        words,
    )
