"""Posts, answers and menus as messages. The words are those of `render.text`."""

import re
from collections.abc import Iterable, Iterator

from tirada.bridges.common.pieces import Key, Piece, Size, Span, emphasised, split
from tirada.bridges.table import buttons
from tirada.bridges.table.buttons import Option
from tirada.language import Label, Language, say
from tirada.render.text import blocks_text, post_text
from tirada.store.people.chats import Link
from tirada.table.model.layout import Blocks, Buttons, Text
from tirada.table.model.posts import Notice, Picture, Post, Prose

_PADDING = re.compile(r"(?<=\S) {2,}(?=\S)")  # a chat's letters do not line up in columns


def post_spans(posts: Iterable[Post], language: Language) -> list[Span]:
    """Of posts that came out of the gate."""
    spans = [span for post in posts for span in (Span("\n\n"), *_post(post, language))]
    return spans[1:]


def _post(post: Post, language: Language) -> Iterator[Span]:
    card = post.card
    text = post_text(post, language, updated=isinstance(card, Prose | Picture) and card.edited)
    name = say(post.speaker.label, language) if post.speaker else post.author_name
    if name and not isinstance(card, Notice) and name in text:
        before, _, text = text.partition(name)
        yield from (Span(before), Span(name, "bold"))
    yield from emphasised(text) if isinstance(card, Prose) else [Span(text)]


def words(
    labels: Iterable[Label], language: Language, size: Size, keys: tuple[Key, ...] = ()
) -> list[Piece]:
    return split([Span("\n".join(filter(None, (say(it, language) for it in labels))))], size, keys)


def reply_text(reply: Blocks, language: Language) -> str:
    """A short answer's buttons are given as lines to type."""
    lines = [_PADDING.sub(" · ", blocks_text(reply, language))]
    if all(isinstance(block, Text | Buttons) for block in reply):
        rows = (block.buttons for block in reply if isinstance(block, Buttons))
        lines += [say(each.command, language) for row in rows for each in row if not each.draft]
    return "\n".join(lines).strip()


def menu(
    heading: list[Label], offered: list[Option], link: Link, language: Language, size: Size
) -> list[Piece]:
    lines, keys = list(heading), list[Key]()
    for option in offered:
        button, label = option.button, say(option.button.label, language)
        if button.warning:
            lines.append(f"{label}: {say(button.warning, language)}")
        if button.draft or len(keys) == buttons.MOST_KEYS:
            lines.append(f"{label}: {option.line}")
        else:
            keys.append(buttons.key(label, buttons.CHOSEN, link, option.digest))
    return words(lines, language, size, tuple(keys))
