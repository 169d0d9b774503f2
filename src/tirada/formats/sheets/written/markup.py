"""A line without what forums, Markdown and word processors put around its words."""

import html
import re
import unicodedata

_FORUM_TAGS = (
    "b|i|u|s|color|size|font|center|left|right|quote|code|spoiler|list|table|h[1-6]|hr|\\*"
)
_RAISED_DIGITS = re.compile("[¹²³⁰⁴-⁹]")
_STEPS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\x1b\[[0-9;]{0,20}m", ""),
        (r"^(?:```|~~~)[a-z]*$", ""),
        ("[\0\x1a\u200b-\u200f\u2060\ufe0e\ufe0f\u00ad`]", ""),
        (r"\[/?t[dhr]\]|</?t[dhr]\b[^<>]{0,200}>|<br ?/?>|[│║┃]", "|"),
        (rf"\[/?(?:{_FORUM_TAGS})(?:=[^\]]{{0,80}})?\]|</?[a-z][^<>]{{0,200}}>", ""),
        (r"(?<![*\w])(\*{1,3}|_{1,2})(?=[^\s*_])([^*]{1,80}?)(?<=[^\s*_])\1(?![*_])", r"\2"),
        (r"^[•·◦▪\uf0b7\uf0a7][\t ](?=[^\W\d_])", ""),
        (r"\[[x*]\]", "■"),
        (r"\[[ _]?\]", "□"),
        (r"^(?:[-+*•·>#=~–—─═] ?)+(?=[^\W\d_])|^[0-9]{1,2}[.)] +|^/(?:ficha|sheet) ", ""),
        (r" [#=~*]{2,}$(?<![*])", ""),
        ("[−–](?=[0-9])", "-"),
    )
]


def plain(line: str) -> str:
    # NFKC turns hard spaces, full-width digits and "fancy" letters into the usual ones.
    # It would also make 101 of a 10 with a footnote.
    line = _RAISED_DIGITS.sub(r"^\g<0>", html.unescape(line))
    line = unicodedata.normalize("NFKC", line).strip(" ")
    for pattern, replacement in _STEPS:
        line = pattern.sub(replacement, line).strip(" ")
    return line
