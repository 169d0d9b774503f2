"""Keeping `Unseen` up to date: what one part of a message changed, and whom it showed."""

from __future__ import annotations

from dataclasses import dataclass, field

from msgspec.structs import replace

from tirada.table.drafting.view import View
from tirada.table.model.events import Key
from tirada.table.model.posts import Audience
from tirada.table.model.records import Character, Member
from tirada.table.model.state import tag_of
from tirada.table.model.values import AnyRecord
from tirada.table.secrecy import audiences
from tirada.table.secrecy.unseen import Change, Unseen, Witnesses


@dataclass(slots=True)
class Part:
    before: dict[Key, AnyRecord | None] = field(default_factory=dict)  # each record that it wrote
    sightings: list[tuple[str, Audience | None]] = field(default_factory=list)  # by character
    audience: Audience | None = None  # that of its secret roll or attack


def witnesses_of(view: View, audience: Audience | None, post: str = "") -> Witnesses | None:
    """Those who get a post for that audience in this scene. None when it is everyone."""
    if audience is None and not view.scene.hidden:
        return None
    members = tuple(
        each.id
        for each in view.all(Member).values()
        if not each.is_gm
        and audiences.admits(audience, each)
        and audiences.sees_scene(view.state, each, view.scene)
    )
    return Witnesses(members, view.scene.id, post if audience else None)


def unseen_after(view: View, part: Part, witnesses: Witnesses | None) -> dict[str, Unseen | None]:
    """The `Unseen` records that the part changes, with None for one that is no longer needed."""
    if witnesses is None and not view.all(Unseen):
        return {}
    found = dict(view.all(Unseen))
    for key, old in part.before.items():
        new, id = view.record_at(key), Unseen.id_of(*key)
        if new == old:
            continue
        if witnesses and _is_versioned(view, part, key):
            found[id] = found.get(id, Unseen(id, ())).after_secret(Change(witnesses, old))
        elif id in found:
            found[id] = found[id].after_open(old, new)
    for character, audience in dict.fromkeys(part.sightings):
        seen, onlookers = _with_companions(view, found, character), witnesses_of(view, audience)
        for unseen in [each for each in found.values() if each.key[1] in seen]:
            found[unseen.id] = _seen_by(unseen, onlookers)
    needed = {id: each if _is_needed(view, each) else None for id, each in found.items()}
    return {id: each for id, each in needed.items() if each != view.get(Unseen, id)}


def _is_versioned(view: View, part: Part, key: Key) -> bool:
    """Of a new character, only its existence is: whoever learns of it needs it to have a sheet."""
    record = view.record_at(key) or part.before[key]
    character = tag_of(Character), key[1]
    existed = part.before.get(character, view.record_at(character)) is not None
    return record is not None and record.versioned and (existed or key == character)


def _with_companions(view: View, found: dict[str, Unseen], character: str) -> set[str | None]:
    """In any version, or a pilot could be seen on foot and their mecha still manned."""
    seen: set[str | None] = {character}
    for unseen in found.values():
        for change in unseen.changes if unseen.key[1] == character else ():
            seen.update(change.before.companions() if change.before else ())
    for tag in view.state.records:
        if record := view.record_at((tag, character)):
            seen.update(record.companions())
    return seen


def _seen_by(unseen: Unseen, onlookers: Witnesses | None) -> Unseen:
    if onlookers is None or not unseen.changes:
        return replace(unseen, changes=())
    *earlier, last = unseen.changes
    members = tuple(dict.fromkeys(last.witnesses.members + onlookers.members))
    seen = replace(last, witnesses=replace(last.witnesses, members=members))
    return replace(unseen, changes=(*earlier, seen))


def _is_needed(view: View, unseen: Unseen) -> bool:
    now = view.record_at(unseen.key)
    exists = unseen.key[1] in view.all(Character)
    return exists and any(each.before != now for each in unseen.changes)
