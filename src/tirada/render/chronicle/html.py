"""A chronicle as one HTML file, with its styles and pictures inside it and no script."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from markupsafe import Markup
from msgspec.structs import replace
from PIL import Image, ImageOps

from tirada.render.chronicle.outline import Chapter
from tirada.render.chronicle.writer import Pictures, Writer, day
from tirada.render.html import environment, post_html, stylesheet
from tirada.render.links import Links
from tirada.render.pages import page_html
from tirada.table.model.pages import Page, PageText
from tirada.table.model.posts import Picture, Post, Prose
from tirada.table.secrecy.pages import Origin

_TEMPLATES = Path(__file__).with_name("templates")
_PORTRAIT_SIDE = 128
_BLANK = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


class HtmlWriter(Writer[str]):
    """A portrait is in the file once, as the background of a blank picture in each of its posts."""

    extension = "html"
    media_type = "text/html"
    shows_pictures = True

    def opening(self, portraits: Pictures) -> str:
        rules = [
            f'img[src$="#{_mark(id)}"] {{ background-image: url({_address(_small(data))}); }}'
            for id, data in portraits.items()
        ]
        own = (_TEMPLATES / "chronicle.css").read_text("utf-8")
        styles = Markup("\n".join([stylesheet(), own, *rules]))
        return self._draw("opening", self.cover, self.outline, self.dates, styles)

    def heading(self, chapter: Chapter) -> str:
        return self._draw("heading", chapter, day(chapter.began))

    def posts(self, posts: Sequence[Post], pictures: Pictures) -> str:
        def address_of(id: str) -> str:
            return _address(pictures[id]) if id in pictures else f"{_BLANK}#{_mark(id)}"

        how = self.language, address_of, self.cover.palette, self._links
        return "".join(post_html(_as_it_stands(it), *how) for it in posts)

    def appendix(self) -> str:
        return self._draw("appendix", self.outline.notebook.in_order)

    def page(self, page: Page, text: PageText, pictures: Pictures) -> str:
        def address_of(id: str) -> str:
            return _address(left.pop(id)) if id in left else _BLANK

        left = dict(pictures)  # each goes in once, however often the page shows it
        drawn = page_html(text, Origin.of(page), self.language, self._links, address_of, 4)
        return self._draw("page", page, drawn)

    @property
    def _links(self) -> Links:
        return Links(self.outline.notebook, lambda page: f"#page-{page.id}")

    def closing(self) -> str:
        return self._draw("closing")

    def _draw(self, macro: str, *arguments: object) -> str:
        template = environment(self.language, _TEMPLATES).get_template("chronicle.html")
        return str(getattr(template.module, macro)(*arguments))


def _mark(id: str) -> str:
    """Safe inside a style sheet, whatever an imported archive called its pictures."""
    return id.encode().hex()


def _as_it_stands(post: Post) -> Post:
    """A chronicle is read in order, so it has no use for quotations or earlier versions."""
    if isinstance(post.card, Prose | Picture):
        return replace(post, card=replace(post.card, earlier=(), edited=False), reply_to=None)
    return post


def _small(data: bytes) -> bytes:
    output = BytesIO()
    try:
        with Image.open(BytesIO(data)) as image:
            ImageOps.fit(image, (_PORTRAIT_SIDE, _PORTRAIT_SIDE)).save(output, "WEBP", quality=85)
    except OSError:  # damaged in an archive, which is no reason to lose the chronicle
        return data
    return output.getvalue()


def _address(data: bytes) -> str:
    return f"data:image/webp;base64,{b64encode(data).decode()}"
