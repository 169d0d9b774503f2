"""What a member has missed, picked from the posts that they have not read."""

from collections.abc import Sequence
from typing import NamedTuple

from tirada.language import Label, Phrase, phrase
from tirada.table.model.posts import Notice, Picture, Post, Prose
from tirada.table.model.records import Character, Member, Scene
from tirada.table.model.state import State
from tirada.table.secrecy import gate
from tirada.table.turns import alerts, waiting

_AWAY_FOR = 3_600_000
_MANY_POSTS = 10
_MOST_LISTED = 8
_KINDS = "waits", "mentions", "scenes", "reveals", "sheet"
_REVEALING = "character.shown", "map.pinned"


class Item(NamedTuple):
    text: Label
    scene: str
    post: str = ""


class Recap(NamedTuple):
    posts: int
    sections: dict[
        str, tuple[list[Item], int]
    ]  # the latest of each kind, and how many are not listed


def recap(state: State, reader: Member, unread: Sequence[Post], now: int) -> Recap | None:
    """For one who was away for an hour, or has much to read. The posts have passed the gate."""
    if not unread or (len(unread) < _MANY_POSTS and now - unread[0].at < _AWAY_FOR):
        return None
    known = gate.state_for(state, reader)
    own = {it.id: it.name for it in known.all(Character).values() if it.owner == reader.id}
    found: dict[str, list[Item]] = {kind: [] for kind in _KINDS}
    for scene, wait in waiting.owes(state, reader):
        found["waits"].append(Item(phrase("recap.in", what=wait, scene=scene.label), scene.id))
    for post in unread:
        if not post.struck and (news := _news(state, reader, own, post)):
            where = phrase("recap.in", what=news[1], scene=known.all(Scene)[post.scene].label)
            found[news[0]].append(
                Item(news[1] if news[0] == "scenes" else where, post.scene, post.id)
            )
    sections = {
        kind: (items[-_MOST_LISTED:], max(0, len(items) - _MOST_LISTED))
        for kind, items in found.items()
        if items
    }
    return Recap(len(unread), sections) if sections else None


def _news(
    state: State, reader: Member, own: dict[str, str], post: Post
) -> tuple[str, Label] | None:
    card, name = post.card, post.speaker.label if post.speaker else post.author_name
    if isinstance(card, Prose):
        kind = (
            alerts.concern(state, reader, post, card.text)
            if post.recipients or "@" in card.text
            else None
        )
        return ("mentions", phrase(f"alert.{kind}", name=name)) if kind else None
    if isinstance(card, Notice):
        kind = _kind_of(card, own)
        return (kind, card.phrase) if kind else None
    if post.revealed:
        return "reveals", phrase("recap.revealed", name=name)
    if headline := card.revelation():
        return "reveals", headline
    involved = next((own[it.id] for it in card.characters() if it and it.id in own), None)
    if involved and post.author and not isinstance(card, Picture):
        return "sheet", phrase("recap.involved", name=involved, by=name)
    return None


def _kind_of(notice: Notice, own: dict[str, str]) -> str | None:
    key = notice.phrase.key
    if notice.heading:
        return "scenes"
    if key in _REVEALING:
        return "reveals"
    is_order = key.startswith(("turn.", "floor.", "fight.", "deadline.", "ask.", "member."))
    return "sheet" if not is_order and _names(notice.phrase) & set(own.values()) else None


def _names(said: Phrase) -> set[object]:
    several = said.args.get("names")
    return {
        it
        for it in (said.args.get("name"), *(several if isinstance(several, tuple) else ()))
        if isinstance(it, str)
    }
