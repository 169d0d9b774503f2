"""The log. Events record results, so replaying them never runs a rule or rolls a die."""

from collections.abc import Mapping
from typing import TypeAlias

from msgspec.structs import replace

from tirada.language import phrase
from tirada.table.model.posts import AnyCard, Notice, Post
from tirada.table.model.values import AnyRecord, Value

FORMAT = 2
"""Rises when a release can store what the last could not read, so that the last refuses it."""

Key: TypeAlias = tuple[str, str]
"""A record's tag and id."""


class Put(Value, frozen=True, tag="put"):
    record: AnyRecord


class Dropped(Value, frozen=True, tag="dropped"):
    key: Key


class Undone(Value, frozen=True, tag="undone"):
    """That entry was taken back. The events beside this one restore what it changed."""

    entry: str


class Posted(Value, frozen=True, tag="posted"):
    post: Post


class Revised(Value, frozen=True, tag="revised"):
    """A post has a new card: a Drama die, the next step of an exchange, an edit."""

    post: str
    card: AnyCard
    was: Post | None = None  # kept when undo may need it


class Struck(Value, frozen=True, tag="struck"):
    post: str


class Revealed(Value, frozen=True, tag="revealed"):
    """A secret roll becomes public, and moves to the end of its scene."""

    post: str


class Removed(Value, frozen=True, tag="removed"):
    """A mark takes the post's place, and its words are erased from the entries before this one."""

    post: str
    by_author: bool = False


class Anonymised(Value, frozen=True, tag="anonymised"):
    """A member's account is gone. The log is then rewritten to call them by that alias."""

    member: str
    names: tuple[str, ...]  # those that only they went by, until the rewriting gets here
    alias: str
    pictures: tuple[str, ...] = ()  # their uploads, which stop being anyone's portrait


Amendment: TypeAlias = Revised | Struck | Revealed | Removed
Event: TypeAlias = Put | Dropped | Undone | Anonymised | Posted | Amendment


class Entry(Value, frozen=True):
    """Everything that one line did. It is stored whole or not at all."""

    format: int
    id: str  # it counts nothing, so that it can serve as a cursor
    at: int
    events: tuple[Event, ...]
    member: str | None = None
    scene: str | None = None
    undoable: bool = False
    reads: tuple[Key, ...] = ()  # the records that an undoable entry depended on

    def amended(self) -> set[str]:
        """The earlier posts that this entry changes, which `changed_posts` must be given."""
        new = {event.post.id for event in self.events if isinstance(event, Posted)}
        return {event.post for event in self.events if isinstance(event, Amendment)} - new


class PostChange(Value, frozen=True):
    post: Post
    before: Post | None
    fresh: bool  # it goes to the end of its scene, rather than changing in place


def changed_posts(entry: Entry, earlier: Mapping[str, Post]) -> list[PostChange]:
    """Each post that the entry makes or changes, as it stands afterwards, in order."""
    changes: dict[str, PostChange] = {}
    for event in entry.events:
        if isinstance(event, Posted):
            changes[event.post.id] = PostChange(event.post, None, fresh=True)
        elif isinstance(event, Amendment):
            so_far = changes.get(event.post)
            if so_far is None:
                so_far = PostChange(earlier[event.post], earlier[event.post], fresh=False)
            fresh = so_far.fresh or isinstance(event, Revealed)
            changes[event.post] = PostChange(amend(so_far.post, event), so_far.before, fresh)
    return list(changes.values())


def amend(post: Post, event: Amendment) -> Post:
    match event:
        case Revised():
            return replace(post, card=event.card)
        case Struck():
            return replace(post, struck=True)
        case Revealed():
            return replace(post, audience=None, recipients=(), revealed=True)
        case Removed():
            mark = Notice(phrase("post.withdrawn" if event.by_author else "post.removed"))
            return replace(post, card=mark, speaker=None, removed=True)
