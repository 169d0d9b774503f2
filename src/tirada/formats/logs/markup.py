"""The words of a message that was written as HTML."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = Any

_BLOCKS = {
    *("p", "div", "br", "li", "tr", "caption", "section", "header", "footer", "blockquote"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
}
_UNREAD = {"script", "style", "button", "select", "template"}


def parsed(html: str) -> Element:
    return etree.HTML(f"<div>{html}</div>")


def classes_of(element: Element) -> list[str]:
    return str(element.get("class", "")).split()


def text_of(element: Element, without: frozenset[str] = frozenset()) -> str:
    """A line for each block, leaving out the elements of those classes."""
    lines = "".join(_pieces(element, without)).split("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def _pieces(element: Element, without: frozenset[str]) -> Iterator[str]:
    gap = "\n" if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
    yield gap + _in_one_line(element.text)
    for child in element:
        is_read = isinstance(child.tag, str) and child.tag not in _UNREAD
        if is_read and without.isdisjoint(classes_of(child)):
            yield from _pieces(child, without)
        yield _in_one_line(child.tail)
    yield gap


def _in_one_line(text: str | None) -> str:
    return text.replace("\n", " ") if text else ""
