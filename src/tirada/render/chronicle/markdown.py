"""A chronicle in Markdown.

Whatever a member wrote is inside a quotation, and is escaped. Only the table's own cards are
list items, so nobody can type something that passes for a roll.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from urllib.parse import quote

from markdown_it.token import Token

from tirada.language import Label, phrase, say
from tirada.render import text
from tirada.render.chronicle.outline import Chapter
from tirada.render.chronicle.writer import Pictures, Writer, day, notes_on
from tirada.render.markdown import is_too_tangled, parser
from tirada.render.pages import parsed, stretches
from tirada.table.model.layout import Block, Group, Throw
from tirada.table.model.pages import PICTURE, Page, PageText
from tirada.table.model.posts import Notice, Picture, Post, Prose

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_SPECIAL = re.compile(r"[&<>\\`*_\[\]#|~${}]")
_STARTS_A_BLOCK = re.compile(r"\A(?:[0-9]+(?=[.)])|(?=[-+=:]|\*[ *]*\Z|\* |~~~))")
_MARKS = {"em": "*", "strong": "**", "s": "~~"}


class MarkdownWriter(Writer[str]):
    extension = "md"
    media_type = "text/markdown"
    shows_pictures = False

    def opening(self, portraits: Pictures) -> str:
        cover = self.cover
        about = (cover.table, self.dates, cover.viewer)[cover.title == cover.table :]
        return f"# {self._say(cover.title)}\n\n*{' · '.join(map(self._say, about))}*\n\n"

    def heading(self, chapter: Chapter) -> str:
        setting = f"{self._say(chapter.setting)} · {self._say(day(chapter.began))}"
        return f"## {self._say(chapter.title)}\n\n*{setting}*\n\n"

    def posts(self, posts: Sequence[Post], pictures: Pictures) -> str:
        return "".join(f"{part}\n\n" for post in posts for part in self._parts(post) if part)

    def appendix(self) -> str:
        return f"## {self._say(phrase('notebook.title'))}\n\n"

    def page(self, page: Page, text: PageText, pictures: Pictures) -> str:
        def picture(found: re.Match[str]) -> str:
            return say(phrase("plain.picture", caption=found[1]), self.language)

        parts = [
            f"### {self._say(page.title)}",
            f"*{self._say(phrase(f'notebook.kind.{page.kind}'))}*",
        ]
        for is_secret, writing in stretches(text):
            parts += [f"**{self._say(phrase('notebook.passage'))}**"] if is_secret else []
            parts.append("\n".join(_quotation(parsed(PICTURE.sub(picture, writing)))))
            parts += ["---"] if is_secret else []
        return "".join(f"{part}\n\n" for part in parts if part)

    def closing(self) -> str:
        return ""

    def _parts(self, post: Post) -> Iterator[str]:
        card = post.card
        name = self._say(post.speaker.label if post.speaker else post.author_name)
        notes = ", ".join(map(self._say, notes_on(post)))
        aside = f" ({notes})" if notes else ""
        if isinstance(card, Notice):
            yield f"*{f'{name} · ' if post.speaker else ''}{self._say(card.phrase)}*{aside}"
            return
        yield f"**{name}**{aside}" if name else aside.strip()
        if isinstance(card, Prose):
            yield "\n".join(_quotation(_parsed(card.text)))
        elif isinstance(card, Picture):
            yield f"> {self._say(phrase('plain.picture', caption=card.caption))}"
        else:
            yield "\n".join(
                f"- {_as_paragraph(line.strip())}" for line in self._lines(card.layout()) if line
            )

    def _lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, Throw):
                yield self._throw(block)
            elif isinstance(block, Group):
                yield " ".join(self._say(part) for part in (block.title, block.note) if part)
                yield from self._lines(block.blocks)
            else:
                yield from map(escaped, text.blocks_text([block], self.language).splitlines())

    def _throw(self, throw: Throw) -> str:
        roll = throw.roll
        reason = [self._say(throw.caption or ""), roll.label and f"*({escaped(roll.label)})*"]
        sums = text.pool_arithmetic(roll, self.language), text.arithmetic(roll, self.language)
        working = [self._say(each) for each in sums]
        parts = (
            " ".join(filter(None, reason)),
            f"**{self._say(text.roll_in_words(roll, text.verdict(roll)))}**",
            *working,
        )
        return f"🎲 {' · '.join(filter(None, parts))}"

    def _say(self, label: Label) -> str:
        return escaped(" ".join(say(label, self.language).split()))


def escaped(words: str) -> str:
    """Text that no Markdown reader takes for markup, inside a line."""
    words = re.sub(r"[\s\x00-\x1f]+", " ", words)
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0]) or f"\\{match[0]}", words)


def _as_paragraph(line: str) -> str:
    """A line that starts no list, rule or fence."""
    return _STARTS_A_BLOCK.sub(r"\g<0>\\", line)


def _parsed(text: str) -> list[Token]:
    """What the page shows as typed is written as typed here too."""
    return [Token("fence", "", 0, content=text)] if is_too_tangled(text) else parser().parse(text)


def _quotation(tokens: list[Token]) -> Iterator[str]:
    """A post's text, written again from its parse so that only our own markup is in it."""
    margin, marker, is_first = "> ", "", True
    remaining = iter(tokens)
    for token in remaining:
        if token.type == "table_open":
            yield from () if is_first else (">",)
            yield from (margin + row for row in _table(remaining))
            marker, is_first = "", False
        elif token.type == "heading_open" and token.tag != "p":  # a page's, below its title
            marker = f"{'#' * min(3 + int(token.tag[1]), 6)} {marker}"
        elif token.tag == "blockquote":
            margin = f"{margin}> " if token.nesting > 0 else margin[:-2]
        elif token.type == "list_item_open":
            marker += f"{token.info}\\. " if token.info else "— "
        elif token.type in ("inline", "fence"):
            if token.children is None:
                lines = [escaped(line) for line in token.content.splitlines()]
            else:
                lines = _inline(token.children).split("\n")
            if not is_first:
                yield ">"
            shown = f"  \n{margin}".join(
                _as_paragraph(line.strip()) for line in lines if line.strip()
            )
            yield f"{margin}{marker}{shown}"
            marker, is_first = "", False


def _table(tokens: Iterator[Token]) -> Iterator[str]:
    """It consumes them up to the table's end."""
    cells: list[str] = []
    for token in takewhile(lambda it: it.type != "table_close", tokens):
        if token.type == "tr_open":
            cells = []
        elif token.type == "inline":
            cells.append(_inline(token.children or []))
        elif token.type == "tr_close":
            yield f"| {' | '.join(cells)} |"
        elif token.type == "thead_close":
            yield "|" + "---|" * len(cells)


def _inline(tokens: list[Token]) -> str:
    line, address = "", ""
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            line += "\n"
        elif token.type == "link_open":
            address = quote(str(token.attrs["href"]), safe="%/:?#@!$&'+,;=").replace("&", "&amp;")
            # After a `!`, a link would be a picture from anywhere.
            line = f"{line[:-1]}\\![" if line.endswith("!") else f"{line}["
        elif token.type == "link_close":
            line += f"]({address})"
        elif token.tag in _MARKS:
            line += _MARKS[token.tag]
        else:
            line += escaped(token.content)
    return line
