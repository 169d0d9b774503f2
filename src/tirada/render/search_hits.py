"""A post as a search shows it: cut down to where the words are, and with those words marked."""

import re
from collections.abc import Collection, Iterable, Iterator

from markupsafe import Markup
from msgspec.structs import replace

from tirada.language import fold
from tirada.render.markdown import prose_html
from tirada.render.markup import fill, joined
from tirada.table.model.pages import PICTURE, Page, PageText
from tirada.table.model.posts import Picture, Post, Prose

_LONGEST_WHOLE = 400
_AROUND = 10  # words on each side of one that was found
_WORD = re.compile(r"([^\W_]+)")
# Our own HTML has `<` and `>` only in tags. A drawing has no place for a mark.
_NOT_TEXT = re.compile(r"(<svg.*?</svg>|<time.*?</time>|<[^>]*>|&#?\w+;)", re.DOTALL)
_MOST_SCANNED = 20_000
_MARKDOWN = re.compile(r"[*_`#>|]+|:?-{3,}:?")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def excerpt(post: Post, sought: Collection[str]) -> Post:
    """A long text keeps what is around the first match of each word. `sought` are folded."""
    card = post.card
    if not isinstance(card, Prose | Picture):
        return post
    card = replace(card, earlier=())
    if isinstance(card, Prose) and len(card.text) > _LONGEST_WHOLE:
        text = " ".join(_passages(prose_html(card.text).striptags().split(), sought))
        card = replace(card, text=_PUNCTUATION.sub(r"\\\g<0>", text))  # it is Markdown no more
    return replace(post, card=card, reply_to=None)


def of_pages(
    found: Iterable[tuple[Page, PageText]], sought: Collection[str]
) -> list[tuple[Page, Markup]]:
    """Each with the words around its first matches, if those come early enough to look for."""
    hits = []
    for page, text in found:
        words = _MARKDOWN.sub(" ", PICTURE.sub("", text.all_text[:_MOST_SCANNED])).split()
        hits.append((page, marked(fill("{}", " ".join(_passages(words, sought))), sought)))
    return hits


def _passages(words: list[str], sought: Collection[str]) -> Iterator[str]:
    firsts = (
        next((at for at, word in enumerate(words) if _matches(word, [each])), None)
        for each in sought
    )
    found = [at for at in firsts if at is not None] or [_AROUND]  # only its speaker matched
    kept = {at for first in found for at in range(first - _AROUND, first + _AROUND + 1)}
    for at, word in enumerate(words):
        if at in kept:
            yield word
        elif at == 0 or at - 1 in kept:
            yield "…"


def marked(html: Markup, sought: Collection[str]) -> Markup:
    """With a mark on each word that begins with one of those sought."""
    pieces: list[str] = []
    for index, piece in enumerate(_NOT_TEXT.split(html)):
        if index % 2:
            pieces.append(Markup(piece))
        else:
            pieces += (
                fill("<mark>{}</mark>", each) if _matches(each, sought) else each
                for each in _WORD.split(piece)
            )
    return joined(pieces)


def _matches(text: str, sought: Collection[str]) -> bool:
    return any(word.startswith(tuple(sought)) for word in _WORD.findall(fold(text)))
