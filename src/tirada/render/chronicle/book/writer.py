"""The book: a cover, the cast, a chapter for each scene, and the notebook."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from markupsafe import Markup

from tirada.language import Label, Language, phrase, say
from tirada.render.chronicle.book import container, images, xhtml
from tirada.render.chronicle.outline import Chapter, Outline
from tirada.render.chronicle.writer import Cover, Pictures, Writer, day, notes_on
from tirada.render.html import environment
from tirada.render.links import Links
from tirada.render.markdown import prose_html
from tirada.render.pages import page_html
from tirada.render.text import blocks_text
from tirada.table.model.pages import Page, PageText
from tirada.table.model.posts import Notice, Picture, Post, Prose, Voice
from tirada.table.secrecy.pages import Origin

_TEMPLATES = Path(__file__).with_name("templates")
_LONGEST_DOCUMENT = 150_000  # an e-reader lays a whole file out at once
_PADDING = re.compile(r"(?<=\S) {2,}(?=\S)")  # a book would close it up, and join two numbers
_NARRATES = phrase("chronicle.voice.narration")


class EpubWriter(Writer[bytes]):
    """Its files go by numbers of its own, whatever an imported archive called things."""

    extension = "epub"
    media_type = container.MEDIA_TYPE
    shows_pictures = True

    def __init__(self, cover: Cover, outline: Outline, language: Language) -> None:
        super().__init__(cover, outline, language)
        self._container = container.Container()
        self._spine: list[str] = []
        self._images: dict[tuple[str, bool], str] = {}
        self._pages = {it.id: f"page-{n}" for n, it in enumerate(outline.notebook.in_order, 1)}
        self._links = Links(outline.notebook, lambda page: f"{self._pages[page.id]}.xhtml")
        self._chapter: Chapter | None = None
        self._parts = 0
        self._body: list[Markup] = []

    @property
    def portraits(self) -> set[str]:
        return {each.portrait for each in self.cover.cast if each.portrait}

    def opening(self, portraits: Pictures) -> bytes:
        cover, title = self.cover, self._say(self.cover.title)
        above = self._say(phrase("chronicle.name")) if title == cover.table else cover.table
        self._container.add("META-INF/container.xml", self._draw("container").encode())
        self._add("book.css", (_TEMPLATES / "book.css").read_bytes())
        self._add("cover.jpg", images.cover(cover.game, above, title, self._say(self.dates)))
        self._document("cover", title, self._draw("cover", title))
        self._document("title", title, self._draw("title_page", cover, above, self.dates))
        self._add("contents.xhtml", self._whole(phrase("chronicle.contents"), self._contents()))
        self._spine.append("contents")
        if cover.cast:
            cast = [
                (it, self._image(it.portrait, portraits, is_portrait=True)) for it in cover.cast
            ]
            self._document("cast", phrase("chronicle.cast"), self._draw("cast", cast))
        return self._container.take()

    def heading(self, chapter: Chapter) -> bytes:
        self._end_part()
        self._chapter, self._parts = chapter, 0
        self._body = [self._draw("heading", chapter, day(chapter.began))]
        return self._container.take()

    def posts(self, posts: Sequence[Post], pictures: Pictures) -> bytes:
        if posts:
            self._body.append(xhtml.from_html("".join(self._post(it, pictures) for it in posts)))
        if sum(map(len, self._body)) > _LONGEST_DOCUMENT:
            self._end_part()
        return self._container.take()

    def appendix(self) -> bytes:
        self._end_part()
        listed = [(self._pages[it.id], it.title) for it in self.outline.notebook.in_order]
        self._document("notebook", phrase("notebook.title"), self._draw("appendix", listed))
        return self._container.take()

    def page(self, page: Page, text: PageText, pictures: Pictures) -> bytes:
        how = Origin.of(page), self.language, self._links
        drawn = page_html(text, *how, lambda id: self._image(id, pictures), 3)
        self._document(
            self._pages[page.id], page.title, self._draw("page", page, xhtml.from_html(drawn))
        )
        return self._container.take()

    def closing(self) -> bytes:
        self._end_part()
        for name in sorted(set(self._pages.values()) - set(self._spine)):
            self._document(name, "…", Markup("<p>…</p>"))  # it was taken away after being linked to
        cover, began = self.cover, self.outline.chapters[0].began
        identity = f"{cover.table} {self._say(cover.title)} {self._say(cover.viewer)} {began}"
        modified = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.outline.ended // 1000))
        listed = self._spine, list(filter(None, self._images.values()))
        package = self._draw("package", cover, uuid5(NAMESPACE_URL, identity), modified, *listed)
        self._add("package.opf", package.encode())
        return self._container.close()

    def _contents(self) -> Markup:
        """A story's chapters stand under its name."""
        stories: list[tuple[str, list[Chapter]]] = []
        for chapter in self.outline.chapters:
            story = self._say(chapter.setting) if chapter.scene.imported else chapter.story
            if not stories or stories[-1][0] != story:
                stories.append((story, []))
            stories[-1][1].append(chapter)
        return self._draw("contents", bool(self.cover.cast), stories, bool(self._pages))

    def _post(self, post: Post, pictures: Pictures) -> Markup:
        card = post.card
        name = self._say(post.speaker.label) if post.speaker else post.author_name
        notes = [self._say(it) for it in notes_on(post) if it != _NARRATES]
        if isinstance(card, Prose):
            is_told = card.voice is Voice.NARRATION and not (notes or post.speaker)
            text = self._links.within(prose_html(card.text), Origin.of(post))
            return self._draw("prose", card.voice, "" if is_told else name, notes, text)
        if isinstance(card, Picture):
            return self._draw(
                "picture", name, notes, self._image(card.picture, pictures), card.caption
            )
        lines = _PADDING.sub(" · ", blocks_text(card.layout(), self.language)).splitlines()
        if isinstance(card, Notice) and not post.speaker:  # the table says it
            name = ""
        return self._draw("card", name, notes, [line for line in lines if line.strip()])

    def _image(self, id: str | None, pictures: Pictures, is_portrait: bool = False) -> str:
        """Its address. Each goes in once, however often it is shown."""
        if id is None or id not in pictures:
            return ""
        if (id, is_portrait) not in self._images:
            name, data = (
                f"picture-{len(self._images) + 1}.jpg",
                images.picture(pictures[id], is_portrait),
            )
            self._images[id, is_portrait] = name if data else ""
            if data:
                self._add(name, data)
        return self._images[id, is_portrait]

    def _end_part(self) -> None:
        if self._chapter and self._body:
            self._parts += 1
            name = f"chapter-{self._chapter.number}-{self._parts}"
            self._document(name, self._chapter.title, Markup().join(self._body))
        self._body = []

    def _document(self, name: str, title: Label, body: Markup) -> None:
        self._add(f"{name}.xhtml", self._whole(title, body))
        self._spine.append(name)

    def _whole(self, title: Label, body: Markup) -> bytes:
        return self._draw("document", title, body).encode()

    def _add(self, name: str, data: bytes) -> None:
        self._container.add(f"book/{name}", data)

    def _say(self, label: Label) -> str:
        return say(label, self.language)

    def _draw(self, macro: str, *arguments: object) -> Markup:
        template = environment(self.language, _TEMPLATES).get_template("book.xml")
        return Markup(xhtml.legal(getattr(template.module, macro)(*arguments)))
