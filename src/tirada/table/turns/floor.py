"""Who may speak and act: the floor, the spotlight and the turn."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from tirada.language import Phrase, Refusal, nearest, phrase
from tirada.table.cards.fight import Fight
from tirada.table.drafting.command import Access
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character, Floor, Role, Turns
from tirada.table.syntax.words import AND, Words
from tirada.table.system.game import combat_of

# Phones turn two hyphens into one long dash, so a long dash may stand for two of the three.
_DASHES = re.compile(r"\s*+((?:[-–—]\s*+){3,}+|[–—]-|-[–—]|——)\s*+(.*)")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")


def is_rule_line(view: View, line: str) -> bool:
    """Dashes alone, or before names. Before anything else they are a matter of style."""
    match = _DASHES.fullmatch(line.rstrip())
    if match is None:
        return False
    after = match[2].rstrip("-–— \t")
    if not after or _BRACKETED.fullmatch(after):
        return True
    words, names = Words(after), view.names()
    while words.match(names) and words.take(AND):
        pass
    return words.done or bool(nearest(after, (name for name, _ in names.names), cutoff=0.8))


def draw_rule_line(draft: Draft, line: str) -> None:
    """A GM's line of dashes takes the floor, gives the spotlight, or frees both."""
    names = line.strip().strip("-–— \t\u00a0")
    if names:
        if bracketed := _BRACKETED.fullmatch(names):
            names = bracketed[1] or bracketed[2] or ""
        words = Words(names)
        called = draft.several(words)
        words.finish()
        draft.put(Floor(draft.scene.id, draft.member.name, tuple(each.id for each in called)))
        if not all(map(draft.is_hidden, called)):
            draft.tell("floor.spotlight", names=called)
        else:
            draft.tell("floor.taken", gm=draft.member.name)
    elif draft.here(Floor):
        draft.drop(Floor, draft.scene.id)
        draft.tell("floor.freed")
    else:
        draft.put(Floor(draft.scene.id, draft.member.name))
        draft.tell("floor.taken", gm=draft.member.name)


def note_answers(draft: Draft) -> None:
    """Whoever speaks or rolls in the open has answered the spotlight, and may still go on."""
    floor = draft.here(Floor)
    if floor and floor is draft.state.get(Floor, floor.id):  # not one that this line has given
        stop_awaiting(draft, [post.speaker.id for post in draft.open_posts() if post.speaker])


def stop_awaiting(draft: Draft, characters: Collection[str]) -> None:
    floor = draft.need(Floor, draft.scene.id)
    answered = (id for id in floor.spotlight if id in characters or id in floor.answered)
    draft.put(replace(floor, answered=tuple(answered)))


def who_has_it(view: View) -> Phrase | None:
    """Whose floor or turn it is, naming nobody that this member does not know of."""
    if floor := view.here(Floor):
        names = tuple(each.name for each in view.characters_of(floor.spotlight) if view.sees(each))
        return phrase("floor.of", names=names) if names else phrase("floor.held", gm=floor.holder)
    if turns := view.here(Turns):
        current = view.need(Character, turns.current)
        return phrase("turn.of", name=current.name) if view.sees(current) else phrase("turn.of_gm")
    return None


def obstacle(
    view: View, character: Character | None, access: Access, speaking: bool = False
) -> Refusal | None:
    """Why this member cannot do that kind of thing now, if they cannot."""
    if access is Access.ANYONE:
        return None
    if view.member.role is Role.SPECTATOR:
        return Refusal("access.spectator")
    if view.scene.closed and access is not Access.GM:
        return Refusal("scene.is_closed")
    if view.member.is_gm or access is Access.FREE:
        return None
    if access is Access.GM:
        return Refusal("access.gm_only")
    cast = view.scene.cast
    if character is None or (cast is not None and character.id not in cast):
        return Refusal("character.none_here")
    if _has_floor(view, character, access, speaking):
        return None
    return Refusal("floor.refused", reason=who_has_it(view) or "")


def _has_floor(view: View, character: Character, access: Access, speaking: bool) -> bool:
    if floor := view.here(Floor):
        return character.id in floor.spotlight
    turns = view.here(Turns)
    if turns is None or access is Access.REACTION or turns.current == character.id:
        return True
    if speaking and character.id in turns.narrators:
        return True
    return view.here(Fight) is not None and combat_of(view).may_interject(view, character)


def require(draft: Draft, access: Access, speaking: bool = False) -> None:
    if not speaking and access is Access.ACTION and draft.here(Fight):
        combat_of(draft).before_action(draft)
    if refusal := obstacle(draft, draft.character, access, speaking):
        raise refusal
