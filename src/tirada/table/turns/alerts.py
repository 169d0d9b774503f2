"""Who should be told of an entry: their turn, a mention, a whisper, a reminder, a new scene."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tirada.language import Phrase, fold, phrase
from tirada.table.cards.roll_card import Asks
from tirada.table.drafting.view import View
from tirada.table.model.events import Entry, Posted, Put
from tirada.table.model.posts import Notice, Post, Prose
from tirada.table.model.records import Character, Floor, Member, Scene, Turns
from tirada.table.model.state import State
from tirada.table.secrecy import audiences, gate
from tirada.table.turns import waiting


@dataclass(frozen=True, slots=True)
class Alert:
    """Its text never quotes a post, since it may show on a locked screen."""

    member: str
    scene: str
    kind: str  # turn, asked, mention, whisper, reminder or cast
    text: Phrase
    about: str = ""  # the post of a mention or a whisper, or the character who is cast


def alerts(before: State, after: State, entry: Entry) -> list[Alert]:
    """At most one of each kind for each member, and none for the entry's author."""
    raised: list[Alert] = []
    for event in entry.events:
        if isinstance(event, Posted) and not event.post.imported:
            post, card = event.post, event.post.card
            if isinstance(card, Prose):
                if post.recipients or "@" in card.text:
                    raised += _of_talk(after, post, after.all(Member).values())
            elif isinstance(card, Notice) and card.phrase.key == "deadline.reminder":
                raised += _of_reminder(after, post.scene)
    if after.records is not before.records:
        raised += _of_waits(before, after, entry)
        raised += _of_casts(before, after, entry)
    found: dict[tuple[str, str], Alert] = {}
    for alert in raised:
        if alert.member != entry.member:
            found.setdefault((alert.member, alert.kind), alert)
    return list(found.values())


def standing(
    state: State, member: Member, scene_id: str, kind: str, about: str, post: Post | None
) -> Phrase | None:
    """An earlier alert as it would be worded now. None if it is over, or not theirs to know."""
    scene = state.get(Scene, scene_id)
    if scene is None or not audiences.sees_scene(state, member, scene):
        return None
    found: Iterable[Alert]
    if kind in ("mention", "whisper"):
        found = _of_talk(state, post, [member]) if post else ()
    elif kind == "cast":
        found = _of_cast(state, scene, {about}.intersection(scene.cast or ()))
    else:
        found = (_of_reminder if kind == "reminder" else _owed)(state, scene_id)
    return next((it.text for it in found if (it.member, it.kind) == (member.id, kind)), None)


def _of_reminder(state: State, scene: str) -> Iterator[Alert]:
    for owed in _owed(state, scene):
        yield Alert(owed.member, scene, "reminder", phrase("alert.reminder", wait=owed.text))


def _of_talk(state: State, post: Post, readers: Iterable[Member]) -> Iterator[Alert]:
    for reader in readers:
        shown = gate.post_for(state, reader, post)
        if shown is None or shown.removed or not isinstance(shown.card, Prose):
            continue
        if kind := concern(state, reader, shown, shown.card.text):
            name = shown.speaker.label if shown.speaker else shown.author_name
            yield Alert(reader.id, post.scene, kind, phrase(f"alert.{kind}", name=name), post.id)


def concern(state: State, reader: Member, post: Post, text: str) -> str | None:
    if post.audience and post.recipients:
        for_gm = reader.is_gm and set(post.audience.members) <= {post.author}
        if for_gm or reader.id in post.audience.members:
            return "whisper"
    known = gate.state_for(state, reader).all(Character)
    own = (each.name for each in known.values() if each.owner == reader.id)
    names = "|".join(re.escape(fold(name)) for name in (reader.name, *own))
    return "mention" if re.search(rf"(?<!\w)@(?:{names})(?!\w)", fold(text)) else None


def _of_waits(before: State, after: State, entry: Entry) -> Iterator[Alert]:
    scene = entry.scene
    if scene is None:
        return
    turns = after.get(Turns, scene)
    if not (turns or after.get(Floor, scene) or _asks(entry)) or before.get(Scene, scene) is None:
        return
    earlier = before.get(Turns, scene)
    new_round = turns and earlier and turns.round != earlier.round
    already = [] if new_round else _owed(before, scene)
    yield from (each for each in _owed(after, scene) if each not in already)


def _asks(entry: Entry) -> bool:
    return any(isinstance(each, Put) and isinstance(each.record, Asks) for each in entry.events)


def _of_casts(before: State, after: State, entry: Entry) -> Iterator[Alert]:
    """A parallel scene is easy to miss, unlike the one that everybody follows the story to."""
    for event in entry.events:
        if isinstance(event, Put) and isinstance(scene := event.record, Scene):
            earlier = before.get(Scene, scene.id)
            newcomers = set(scene.cast or ()) - set((earlier and earlier.cast) or ())
            yield from _of_cast(after, scene, newcomers)


def _of_cast(state: State, scene: Scene, ids: Iterable[str]) -> Iterator[Alert]:
    for id in ids:
        character = state.get(Character, id)
        player = state.get(Member, character.owner or "") if character else None
        if character and player and audiences.sees_scene(state, player, scene):
            yield Alert(player.id, scene.id, "cast", phrase("alert.cast", name=character.name), id)


def _owed(state: State, scene: str) -> list[Alert]:
    found = []
    for member in state.all(Member).values():
        view = View(state, member, state.all(Scene)[scene])
        for wait in waiting.pending(view) if view.get(Scene, scene) else ():
            if waiting.is_owed_by(view, wait, member) and (text := waiting.describe(view, wait)):
                kind = "asked" if wait.reason in ("roll", "secret") else "turn"
                found.append(Alert(member.id, scene, kind, text))
    return found
