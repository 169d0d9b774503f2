"""What both formats have in common. A chronicle is written piece by piece, to be streamed."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from tirada.language import Label, Language, Phrase, phrase
from tirada.render.chronicle.outline import Chapter, Outline
from tirada.render.colours import Palette
from tirada.table.model.pages import Page, PageText
from tirada.table.model.posts import Post

Pictures = Mapping[str, bytes]
"""WebP files, by id."""


@dataclass(frozen=True, slots=True)
class Cover:
    title: Label
    table: str
    game: str
    viewer: Phrase
    palette: Palette


class Writer(ABC):
    extension: ClassVar[str]
    media_type: ClassVar[str]
    shows_pictures: ClassVar[bool]

    def __init__(self, cover: Cover, outline: Outline, language: Language) -> None:
        self.cover = cover
        self.outline = outline
        self.language = language

    @property
    def dates(self) -> Label:
        first, last = day(self.outline.chapters[0].began), day(self.outline.ended)
        return first if first == last else phrase("chronicle.dates", first=first, last=last)

    @abstractmethod
    def opening(self, portraits: Pictures) -> str: ...

    @abstractmethod
    def heading(self, chapter: Chapter) -> str: ...

    @abstractmethod
    def posts(self, posts: Sequence[Post], pictures: Pictures) -> str: ...

    @abstractmethod
    def appendix(self) -> str:
        """What stands before the notebook's pages."""

    @abstractmethod
    def page(self, page: Page, text: PageText, pictures: Pictures) -> str: ...

    @abstractmethod
    def closing(self) -> str: ...


def day(milliseconds: int) -> Phrase:
    year, month, day_of_month = time.gmtime(milliseconds // 1000)[:3]
    return phrase("date.day", day=day_of_month, month=phrase(f"date.month.{month}"), year=year)
