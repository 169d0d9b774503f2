"""What all formats have in common. A chronicle is written piece by piece, to be streamed."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from tirada.language import Label, Language, Phrase, phrase
from tirada.render.chronicle.outline import Chapter, Outline
from tirada.render.colours import Palette
from tirada.render.text import secret_or_struck
from tirada.table.model.pages import Page, PageText
from tirada.table.model.posts import Post, Prose, Voice

Pictures = Mapping[str, bytes]
"""WebP files, by id."""


Piece = TypeVar("Piece", str, bytes)


class Part(NamedTuple):
    """A character in the cast."""

    name: str
    player: str | None
    portrait: str | None


@dataclass(frozen=True, slots=True)
class Cover:
    title: Label
    table: str
    game: str
    viewer: Phrase
    palette: Palette
    gms: tuple[str, ...] = ()
    cast: tuple[Part, ...] = ()


class Writer(ABC, Generic[Piece]):
    extension: ClassVar[str]
    media_type: ClassVar[str]
    shows_pictures: ClassVar[bool]

    def __init__(self, cover: Cover, outline: Outline, language: Language) -> None:
        self.cover = cover
        self.outline = outline
        self.language = language

    @property
    def portraits(self) -> set[str]:
        """Those that `opening` is to be given."""
        return self.outline.portraits

    @property
    def dates(self) -> Label:
        first, last = day(self.outline.chapters[0].began), day(self.outline.ended)
        return first if first == last else phrase("chronicle.dates", first=first, last=last)

    @abstractmethod
    def opening(self, portraits: Pictures) -> Piece: ...

    @abstractmethod
    def heading(self, chapter: Chapter) -> Piece: ...

    @abstractmethod
    def posts(self, posts: Sequence[Post], pictures: Pictures) -> Piece: ...

    @abstractmethod
    def appendix(self) -> Piece:
        """What stands before the notebook's pages."""

    @abstractmethod
    def page(self, page: Page, text: PageText, pictures: Pictures) -> Piece: ...

    @abstractmethod
    def closing(self) -> Piece: ...


def day(milliseconds: int) -> Phrase:
    year, month, day_of_month = time.gmtime(milliseconds // 1000)[:3]
    return phrase("date.day", day=day_of_month, month=phrase(f"date.month.{month}"), year=year)


def notes_on(post: Post) -> Iterator[Label]:
    voice = post.card.voice if isinstance(post.card, Prose) else None
    if voice in (Voice.ACTION, Voice.NARRATION):
        yield phrase(f"chronicle.voice.{voice}")
    elif voice is Voice.OFF_TOPIC:
        yield phrase("plain.off_topic")
    yield from secret_or_struck(post)
