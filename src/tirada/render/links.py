"""`@Name` as a link, for a reader who knows of that page. For any other it stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import unescape

from markupsafe import Markup

from tirada.render.markup import fill, joined
from tirada.table.model.pages import Page, PageShared
from tirada.table.model.posts import Post, Prose
from tirada.table.secrecy.pages import Notebook, Origin

# Our own HTML has `<` and `>` only in tags.
_NOT_TEXT = re.compile(r"(<a .*?</a>|<code.*?</code>|<[^>]*>)", re.DOTALL)


def may_link(post: Post) -> bool:
    card = post.card
    return "@" in card.text if isinstance(card, Prose) else isinstance(card, PageShared)


@dataclass(frozen=True, slots=True)
class Links:
    notebook: Notebook
    address_of: Callable[[Page], str]

    def to(self, page: Page, words: str) -> Markup:
        return fill('<a class="page-link" href="{}">{}</a>', self.address_of(page), words)

    def within(self, html: Markup, origin: Origin) -> Markup:
        if "@" not in html or not self.notebook.pages:
            return html
        pieces = enumerate(_NOT_TEXT.split(html))
        return joined(
            Markup(it) if place % 2 or "@" not in it else self._linked(unescape(it), origin)
            for place, it in pieces
        )

    def _linked(self, text: str, origin: Origin) -> Markup:
        pieces, done = [], 0
        for start, end, page in self.notebook.mentions(text, origin):
            pieces += [text[done:start], self.to(page, text[start + 1 : end])]
            done = end
        return joined([*pieces, text[done:]])
