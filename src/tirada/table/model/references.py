"""A record may hold a post, such as a last roll. In the log it only refers to it.

That post is one that the same entry makes or revises, or that the record held already.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from tirada.table.model.events import Event, Posted, Revised
from tirada.table.model.posts import Card, Post
from tirada.table.model.values import AnyRecord


class Reference(Card, frozen=True, tag="reference"):
    """A post with this card stands for the one with its id."""


def referring(record: AnyRecord, old: AnyRecord | None, events: Iterable[Event]) -> AnyRecord:
    def refer(post: Post) -> Post:
        return Post(post.id, "", 0, Reference()) if _find(post.id, old, events) == post else post

    return record.with_posts(refer)


def resolved(record: AnyRecord, old: AnyRecord | None, events: Iterable[Event]) -> AnyRecord:
    def resolve(post: Post) -> Post:
        found = _find(post.id, old, events) if isinstance(post.card, Reference) else post
        if found is None:
            raise KeyError(post.id)
        return found

    return record.with_posts(resolve)


def _find(id: str, old: AnyRecord | None, events: Iterable[Event]) -> Post | None:
    held: list[Post] = []

    def note(post: Post) -> Post:
        held.append(post)
        return post

    for event in events:
        if isinstance(event, Posted) and event.post.id == id:
            return event.post
        if isinstance(event, Revised) and event.was and event.post == id:
            return replace(event.was, card=event.card)
    if old:
        old.with_posts(note)
    return next((post for post in held if post.id == id), None)
