"""The notebook's pages. The state holds their titles and readers, and posts hold their text."""

import re
from enum import StrEnum
from typing import Any, Self

from msgspec.structs import replace

from tirada.language import Label, phrase
from tirada.table.model.layout import Blocks, Text, Tone
from tirada.table.model.posts import Card
from tirada.table.model.records import Member
from tirada.table.model.values import Scope, Setting, Value

SHELF = "page-"
"""With a page's id, the scene of its versions. There is no such scene, so no log shows them."""

PICTURE = re.compile(r"!\[([^][\n]{0,300})]\(img:([A-Za-z0-9_-]{1,64})\)")


class Readers(Value, frozen=True):
    members: tuple[str, ...] = ()
    everyone: bool = False
    gms: bool = True  # without them, it is its author's alone

    def admit(self, reader: Member) -> bool:
        return self.everyone or (self.gms and reader.is_gm) or reader.id in self.members


class PageKind(StrEnum):
    PERSON = "person"
    PLACE = "place"
    CLUE = "clue"
    HANDOUT = "handout"
    LORE = "lore"


class FormerTitle(Value, frozen=True):
    """It goes on linking, for what was written with it."""

    title: str
    until: int  # milliseconds since 1970
    known_to: Readers


class Page(Setting, frozen=True, tag="page"):
    scope = Scope.TABLE
    versioned = False
    title: str
    author: str
    readers: Readers = Readers()
    kind: PageKind = PageKind.LORE
    aliases: tuple[str, ...] = ()  # other names that link to it
    locked: bool = False  # only its author and the GMs write in it
    former: tuple[FormerTitle, ...] = ()  # oldest first

    @property
    def shelf(self) -> str:
        return SHELF + self.id

    @property
    def names(self) -> tuple[str, ...]:
        return self.title, *self.aliases

    def shown_to(self, reader: Any) -> Self | None:
        return self.known_to(reader.member) if self.readers.admit(reader.member) else None

    def known_to(self, member: Member) -> Self:
        """Without the titles that it had while they could not read it."""
        former = tuple(each for each in self.former if each.known_to.admit(member))
        return self if former == self.former else replace(self, former=former)

    def keeper(self) -> str | None:
        return None if self.readers.gms else self.author


class Passage(Value, frozen=True):
    """Lines for the GMs alone."""

    after: int  # so many lines of the open text
    text: str


class PageText(Card, frozen=True, tag="page_text"):
    """One version of a page, whole."""

    title: str
    text: str = ""
    passages: tuple[Passage, ...] = ()
    earlier_for: Readers = Readers()  # who may go on to read the version before this one
    private: bool = False  # it was written while the page was its author's alone

    def shown_to(self, reader: Member) -> Self:
        return type(self)(self.title, self.text, self.passages if reader.is_gm else ())

    def parts(self) -> list[str | Passage]:
        """The open lines, with the passages among them."""
        lines, start = self.text.split("\n") if self.text else [], 0
        parts: list[str | Passage] = []
        for passage in self.passages:
            parts += [*lines[start : passage.after], Passage(0, passage.text)]
            start = passage.after
        return [*parts, *lines[start:]]

    @property
    def all_text(self) -> str:
        return "\n".join([self.text, *(each.text for each in self.passages)])

    def pictures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(id for _, id in PICTURE.findall(self.all_text)))


class PageShared(Card, frozen=True, tag="page_shared"):
    """Tells a page's new readers of it."""

    page: str
    title: str
    kind: PageKind

    def layout(self) -> Blocks:
        kind = phrase(f"notebook.kind.{self.kind}")
        return Text(phrase("notebook.shared", kind=kind), Tone.QUIET), Text(self.title, Tone.STRONG)

    def revelation(self) -> Label:
        return phrase("notebook.revelation", title=self.title)
