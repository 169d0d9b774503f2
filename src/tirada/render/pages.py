"""A page of the notebook as HTML. Its Markdown adds headings, tables and pictures to a post's."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from tirada.language import Language, phrase, say
from tirada.render.drawings import icon
from tirada.render.links import Links
from tirada.render.markdown import is_too_deep, is_too_tangled
from tirada.render.markup import fill, joined
from tirada.table.model.pages import PICTURE, PageText, Passage
from tirada.table.notebook.passages import text_of
from tirada.table.secrecy.pages import Origin

_MOST_BLOCKS = 20_000
_MOST_EFFORT = 100_000
_LONGEST_OPENING = 2_000


def page_html(
    text: PageText,
    origin: Origin,
    language: Language,
    links: Links,
    picture_address: Callable[[str], str],
    level: int = 2,
) -> Markup:
    """A text that came out of the gate. `level` is that of its own first headings."""
    drawn = []
    env = {"address_of": picture_address, "level": level, "effort": 0}
    for is_secret, writing in stretches(text):
        html = links.within(_html(writing, env), origin)
        if is_secret:
            label = say(phrase("notebook.passage"), language)
            caption = fill('<p class="caption">{} {}</p>', icon("lock"), label)
            html = fill('<div class="passage">{}{}</div>', caption, html)
        drawn.append(html)
    return fill('<div class="prose page-text">{}</div>', joined(drawn))


def opening_of(text: PageText) -> PageText:
    """As much as a preview shows."""
    if len(text.all_text) <= _LONGEST_OPENING:
        return text
    parts: list[str | Passage] = []
    left = _LONGEST_OPENING
    for part in text.parts():
        words = part.text if isinstance(part, Passage) else part
        cut = words if len(words) <= left else f"{words[:left].rpartition(' ')[0]} …"
        parts.append(Passage(0, cut) if isinstance(part, Passage) else cut)
        if (left := left - len(words) - 1) <= 0:
            break
    return text_of(text.title, parts)


def stretches(text: PageText) -> Iterator[tuple[bool, str]]:
    """The open text and the GM's passages by turns, each with whether it is one of those."""
    for is_secret, parts in groupby(text.parts(), lambda part: isinstance(part, Passage)):
        lines = (part.text if isinstance(part, Passage) else part for part in parts)
        yield is_secret, ("\n\n" if is_secret else "\n").join(lines)


def parsed(writing: str) -> list[Token]:
    """For a writer of another format. What a page shows as typed comes as one block of code."""
    if _is_too_much(writing):
        return [Token("fence", "", 0, content=writing)]
    return _parser().parse(writing, {"address_of": str, "level": 1, "effort": 0})


def _is_too_much(writing: str) -> bool:
    return is_too_deep(writing) or writing.count("\n") + writing.count("|") > _MOST_BLOCKS


def _html(writing: str, env: dict[str, Any]) -> Markup:
    if _is_too_much(writing):
        return Markup("<p>{}</p>").format(Markup("<br/>\n").join(writing.splitlines()))
    return Markup(_parser().render(writing, env))


@cache
def _parser() -> MarkdownIt:
    options = {"breaks": True, "linkify": True, "maxNesting": 100, "xhtmlOut": True}
    markdown = MarkdownIt("zero", options)
    markdown.enable(["newline", "escape", "emphasis", "strikethrough", "backticks", "fence", "hr"])
    markdown.enable(["link", "autolink", "linkify", "blockquote", "list", "heading", "table"])
    markdown.core.ruler.disable("linkify")
    markdown.core.ruler.at("inline", _inline)
    markdown.inline.ruler.before("link", "picture", _picture)
    return markdown


def _inline(state: StateCore) -> None:
    """A paragraph that is too tangled is shown as typed, and the rest of its page as usual."""
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + state.env['level'] - 1, 6)}"
        token.attrs.pop("style", None)  # a column's alignment, which the page's policy refuses
        if token.type != "inline":
            continue
        token.children = []
        # Each bracket is tried against those after it, so a whole page has an allowance.
        state.env["effort"] += (effort := token.content.count("[") ** 2)
        if is_too_tangled(token.content) or (effort > 9 and state.env["effort"] > _MOST_EFFORT):
            token.children.append(Token("text", "", 0, content=token.content))
        else:
            state.md.inline.parse(token.content, state.md, state.env, token.children)
        for child in token.children:
            if child.type == "link_open":
                child.attrs.update(target="_blank", rel="noopener noreferrer nofollow")


def _picture(state: StateInline, silent: bool) -> bool:
    """Only the table's own: a picture from elsewhere would tell its host who reads the page."""
    found = PICTURE.match(state.src, state.pos, state.posMax)
    if found and not silent:
        address = state.env["address_of"](found[2])
        picture = fill('<img src="{}" alt="{}" loading="lazy"/>', address, found[1])
        state.push("html_inline", "", 0).content = str(picture)
    state.pos = found.end() if found else state.pos
    return found is not None
