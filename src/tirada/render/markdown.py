"""The light Markdown of posts: no HTML, no remote pictures, and nothing that swallows text."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markupsafe import Markup

_MARK = re.compile(r"[*_`~\[<\n]|://")
_DEEPLY_NESTED = re.compile(r"^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){40}", re.MULTILINE)
_MOST_MARKS = 1_500
_MOST_BRACKETS = 100


def prose_html(text: str) -> Markup:
    if is_too_tangled(text):
        return Markup("<p>{}</p>\n").format(Markup("<br>\n").join(text.splitlines()))
    return Markup(parser().render(text))


def is_too_tangled(text: str) -> bool:
    """Such text is shown as typed: the parser would stall every table, or drop its deepest part."""
    return (
        text.count("[") > _MOST_BRACKETS
        or len(_MARK.findall(text)) > _MOST_MARKS
        or is_too_deep(text)
    )


def is_too_deep(text: str) -> bool:
    return _DEEPLY_NESTED.search(text) is not None


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("zero", {"breaks": True, "linkify": True, "maxNesting": 100})
    markdown.enable(["newline", "escape", "emphasis", "strikethrough", "backticks", "fence"])
    markdown.enable(["link", "autolink", "linkify", "blockquote", "list", "heading"])
    # Addresses are found by the inline rule. This one also guesses at them, and is slow.
    markdown.core.ruler.disable("linkify")
    markdown.core.ruler.push("fit_in_page", _fit_in_page)
    return markdown


def _fit_in_page(state: StateCore) -> None:
    """A post's headings stay out of the page's outline, and its links leave the table open."""
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "p"
        if token.type == "heading_open":
            token.attrSet("class", "title")
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs.update(target="_blank", rel="noopener noreferrer nofollow")
