"""What the log shows: posts, each holding a card."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Self

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.language import Label, Phrase, phrase
from tirada.table.model.layout import Blocks, Text
from tirada.table.model.records import Member
from tirada.table.model.values import Value


class Audience(Value, frozen=True):
    """The members who see a post besides the GMs. With `blind` they see no result."""

    members: tuple[str, ...] = ()
    blind: bool = False


GM_ONLY = Audience()


class Who(Value, frozen=True):
    """A character as they were at that moment, so that later changes leave the log alone."""

    id: str
    name: str
    portrait: str | None = None
    guarded: bool = False  # the GM's: players see no dice, traits or modifiers
    hidden: bool = False

    def shown_to(self, reader: Member) -> "Who":
        return SOMEONE if self.hidden and not reader.is_gm else self

    @property
    def label(self) -> Label:
        return self.name or phrase("post.someone")


SOMEONE = Who("", "", guarded=True)


class AnyCard:
    """What a post holds. The codec finds the class of a stored card by its tag."""

    __slots__ = ()

    def shown_to(self, reader: Member) -> Self:
        """The card without whatever this reader may not see. Only the gate calls it."""
        return self

    def layout(self) -> Blocks:
        return ()

    def rolls(self) -> Iterator[Roll]:
        """Its rolls, in the order drawn."""
        return iter(())

    def revelation(self) -> Label | None:
        """What it makes known, for whoever was away."""
        return None

    def characters(self) -> tuple[Who | None, ...]:
        """Those that it shows, besides its post's speaker."""
        return ()


class Card(Value, AnyCard, frozen=True):
    """The base of every card. Each subclass has a unique `tag`."""


class Voice(StrEnum):
    NARRATION = "narration"
    SPEECH = "speech"
    ACTION = "action"
    OFF_TOPIC = "off_topic"


class Prose(Card, frozen=True, tag="prose"):
    """What a member wrote, in Markdown."""

    voice: Voice
    text: str
    earlier: tuple[str, ...] = ()  # the versions before each edit, oldest first
    edited: bool = False
    inline: tuple[tuple[str, ...], ...] = ()  # for each `[[roll]]`, the posts that it made

    def shown_to(self, reader: Member) -> Self:
        return replace(self, earlier=()) if self.earlier and not reader.is_gm else self


class Picture(Card, frozen=True, tag="picture"):
    picture: str
    caption: str = ""
    earlier: tuple[str, ...] = ()  # the captions before each edit, oldest first
    edited: bool = False

    @property
    def text(self) -> str:
        return self.caption

    def shown_to(self, reader: Member) -> Self:
        return replace(self, earlier=()) if self.earlier and not reader.is_gm else self


class Notice(Card, frozen=True, tag="notice"):
    """Something that happened at the table, in one line. A `heading` divides the log."""

    phrase: Phrase
    heading: bool = False

    def layout(self) -> Blocks:
        return (Text(self.phrase),)


class Post(Value, frozen=True):
    id: str
    scene: str
    at: int  # milliseconds since 1970, UTC
    card: AnyCard
    author: str | None = None  # a member; None for the table's own cards, and when a deadline fired
    author_name: str = ""
    speaker: Who | None = None
    audience: Audience | None = None  # None: everyone who sees the scene
    recipients: tuple[str, ...] = ()  # a whisper's, by name
    episode: int = 1
    story: str = ""
    struck: bool = False
    revealed: bool = False
    removed: bool = False
    reply_to: str | None = None  # a post of this scene that all of this one's readers know of
    imported: bool = False  # from another program's log: it is news to nobody
