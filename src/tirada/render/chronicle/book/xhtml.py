"""From the page's HTML to what an EPUB allows."""

import re

from lxml import etree, html
from markupsafe import Markup

_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_A_PATH = r"(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9a-f]{2})*"
_OUTSIDE = re.compile(
    rf"https?://(?:[a-z0-9]+(?:-+[a-z0-9]+)*\.)*[a-z]+(?::\d{{1,5}})?(?:[/?]{_IN_A_PATH})?(?:#{_IN_A_PATH})?"
    r"|mailto:[\w.+-]+@[a-z0-9.-]+",
    re.IGNORECASE | re.ASCII,
)


def legal(text: str) -> str:
    return _NOT_XML.sub("", text)


def from_html(fragment: str) -> Markup:
    """A link that leads nowhere from a book becomes its words, and so does a missing picture."""
    tree = html.fragment_fromstring(legal(fragment), create_parent="div")
    etree.strip_attributes(tree, "target", "rel", "loading")
    for element in list(tree.iter("a", "img", "svg")):
        if element.tag == "svg":
            element.drop_tree()
        elif element.tag == "img" and not element.get("src"):
            element.text = element.get("alt")
            element.drop_tag()
        elif element.tag == "a" and not (
            element.get("class") == "page-link" or _OUTSIDE.fullmatch(element.get("href", ""))
        ):
            element.drop_tag()
    return Markup(etree.tostring(tree, encoding="unicode"))
