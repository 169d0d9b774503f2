"""Who a scene is waiting for, and for what."""

from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.roll_card import Asks
from tirada.table.drafting.view import View
from tirada.table.model.records import Absence, Character, Floor, Member, Role, Scene, Turns
from tirada.table.model.state import State
from tirada.table.secrecy import audiences
from tirada.table.turns.sides import Wait, fight_waits

TIMEKEEPER = Member("", "", Role.GM)
"""Stands for the table itself, which sees everything and acts when a deadline passes."""


def pending(view: View) -> list[Wait]:
    """What this scene waits for."""
    if view.scene.closed:
        return []
    floor, turns = view.here(Floor), view.here(Turns)
    if floor and not floor.spotlight:
        return [Wait(None, "description")]
    found = fight_waits(view)
    if floor:
        awaited = [id for id in floor.spotlight if id not in floor.answered]
        found += [Wait(each, "spotlight") for each in view.characters_of(awaited)]
    elif turns and not found:
        found.append(Wait(view.need(Character, turns.current), "turn"))
    asked = view.all(Asks)
    # In the characters' order, since that of the requests could tell of a secret one.
    for character in view.characters_of(filter(asked.get, view.all(Character))) if asked else ():
        if own := [ask for ask in asked[character.id].pending if ask.scene == view.scene.id]:
            unseen = view.is_guarded(character) or view.is_hidden(character)
            secret = unseen or all(ask.secrecy for ask in own)
            found.append(Wait(character, "secret" if secret else "roll"))
    if floor and all(wait.reason == "secret" for wait in found):
        found.append(Wait(None, "description"))  # the spotlight has been answered
    return found


def is_called(view: View, character: Character) -> bool:
    """Whether the scene waits for it to act, by its turn or by the spotlight."""
    calls = (wait.character for wait in pending(view) if wait.reason in ("turn", "spotlight"))
    return any(each and each.id == character.id for each in calls)


def is_owed_by(view: View, wait: Wait, member: Member) -> bool:
    """The GM answers for any character whose player is not at the table."""
    character = wait.character
    player = view.get(Member, character.owner or "") if character else None
    if character and player and view.get(Absence, player.id):
        player = view.get(Member, view.stand_in_for(character) or "")
        if wait.reason == "secret" or not (player and _is_here(view, player)):
            return member.is_gm
    if player and player.role is not Role.SPECTATOR:
        return player.id == member.id
    return member.is_gm


def _is_here(view: View, player: Member) -> bool:
    return audiences.sees_scene(view.state, player, view.scene)


def describe(view: View, wait: Wait) -> Phrase | None:
    """The wait in words, unless this member may not know of it."""
    character = wait.character
    if character and wait.reason == "secret" and not view.controls(character):
        return None
    if character is None or not view.sees(character):
        return phrase("wait.gm")
    return phrase(f"wait.{wait.reason}", name=character.name)


def owes(state: State, member: Member) -> list[tuple[Scene, Phrase]]:
    """Where it is this member's turn, or their decision."""
    found = []
    for scene in audiences.scenes_for(state, member):
        view = View(state, member, scene)
        for wait in pending(view):
            if is_owed_by(view, wait, member) and (words := describe(view, wait)):
                found.append((scene, words))
    return found


def require_settled(view: View) -> None:
    """Nothing new starts while the fight waits for a decision."""
    for wait in fight_waits(view):
        raise Refusal("fight.waiting", wait=describe(view, wait) or "")
