"""The one turn order, set by hand or by initiative."""

from collections.abc import Sequence

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards.fight import (
    Fight,
    Initiative,
    InitiativeCard,
    fight_here,
    fight_of,
    fighters,
)
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character, Turns
from tirada.table.system.game import combat_of, game_of, sheets_of
from tirada.table.turns.sides import fight_waits, standing_in_sight
from tirada.table.turns.waiting import TIMEKEEPER, require_settled

MOST_FIGHTERS = 60


def turns_here(view: View) -> Turns:
    turns = view.here(Turns)
    if turns is None:
        raise Refusal("turn.none")
    return turns


def require_turn(view: View, character: Character) -> None:
    """For what uses up a fight's actions, which the GM's characters wait for too."""
    fight_here(view, character)
    if turns_here(view).current != character.id and not combat_of(view).may_interject(
        view, character
    ):
        raise Refusal("turn.not_theirs", name=character.name)


def set_narrators(draft: Draft, *characters: Character) -> None:
    draft.put(replace(turns_here(draft), narrators=tuple(each.id for each in characters)))


def arrange(draft: Draft, characters: Sequence[Character]) -> None:
    """Set the order, or change it without moving the current turn."""
    order = tuple(each.id for each in characters)
    turns = draft.here(Turns)
    if turns is None:
        draft.put(Turns(draft.scene.id, order, order[0]))
    elif draft.here(Fight):
        for each in characters:
            fight_here(draft, each)
        draft.put(replace(turns, order=tuple(dict.fromkeys(order + turns.order))))
    else:
        current = next((id for id in _from_current(turns) if id in order), order[0])
        draft.put(replace(turns, order=order, current=current))
    draft.tell("turn.order", names=draft.characters_of(turns_here(draft).order))


def give(draft: Draft, character: Character) -> None:
    turns = turns_here(draft)
    if character.id not in turns.order:
        raise Refusal("turn.not_listed", name=character.name)
    done = tuple(id for id in turns.done if id != character.id)
    if draft.here(Fight):
        require_settled(draft)
        if not combat_of(draft).has_turn(draft, character):
            raise Refusal("fight.no_actions", name=character.name)
    draft.put(replace(turns, current=character.id, done=done))
    draft.tell("turn.of", name=character)


def settle(draft: Draft) -> None:
    """Take the decision that the fight waits for, and any that follows, as if unanswered."""
    while fight_waits(draft):
        combat_of(draft).settle(draft)
    pass_if_spent(draft)


def move_on(draft: Draft) -> None:
    """Settle whatever is pending, and end the turn unless that ended it already."""
    before = turns_here(draft)
    if draft.here(Fight):
        if fight_waits(draft):
            settle(draft)
        after = turns_here(draft)
        if (after.current, after.round) != (before.current, before.round):
            return
        combat_of(draft).end_turn(draft, draft.need(Character, after.current))
    advance(draft)


def advance(draft: Draft) -> None:
    turns = turns_here(draft)
    if draft.here(Fight):
        _advance_fight(draft, turns)
        return
    index = turns.order.index(turns.current) + 1
    current = turns.order[index % len(turns.order)]
    draft.put(replace(turns, current=current, round=turns.round + index // len(turns.order)))
    if index == len(turns.order) and game_of(draft).combat is None:  # its fights are only an order
        for character in draft.characters_of(turns.order):
            conditions.count_turn(draft, character)
    draft.tell("turn.of", name=draft.need(Character, current))


def pass_if_spent(draft: Draft) -> None:
    """Pass the turn on from someone who has nothing left to do with it."""
    if draft.here(Fight) and not fight_waits(draft):
        current = draft.need(Character, turns_here(draft).current)
        anyone = any(combat_of(draft).can_act(draft, each) for each in fighters(draft))
        if anyone and not combat_of(draft).has_turn(draft, current):
            advance(draft)


def start_fight(draft: Draft, sides: Sequence[Sequence[Character]]) -> None:
    if draft.here(Fight):
        raise Refusal("fight.already")
    draft.put(Fight(draft.scene.id, {}, {}))
    for side, characters in enumerate(sides):
        for character in characters:
            _enlist(draft, character, side)
    if not any(combat_of(draft).can_act(draft, each) for each in fighters(draft)):
        raise Refusal("fight.nobody_can_act")
    draft.tell("fight.started")
    _roll_initiative(draft, fighters(draft), 1)
    _begin_round(draft, _by_initiative(draft), 1, ())


def add(draft: Draft, character: Character, beside: Character | None = None) -> None:
    turns = turns_here(draft)
    if character.id in turns.order:
        raise Refusal("turn.already_listed", name=character.name)
    if fight := draft.here(Fight):
        character = _enlist(draft, character, _side_for(draft, fight, character, beside))
        draft.tell("fight.joined", name=character)
        _roll_initiative(draft, [character], turns.round)
        ranked = _by_initiative(draft)
        slower = ranked[ranked.index(character.id) + 1 :]
        place = min((turns.order.index(id) for id in slower), default=len(turns.order))
        # One who would have gone before the current turn waits for the next round.
        if place <= turns.order.index(turns.current):
            turns = replace(turns, done=(*turns.done, character.id))
    else:
        place = len(turns.order)
        draft.tell("turn.added", name=character)
    draft.put(replace(turns, order=(*turns.order[:place], character.id, *turns.order[place:])))
    pass_if_spent(draft)


def remove(draft: Draft, character: Character) -> None:
    turns = turns_here(draft)
    if character.id not in turns.order:
        raise Refusal("turn.not_listed", name=character.name)
    if len(turns.order) == 1:
        end(draft)
        return
    if fight := draft.here(Fight):
        combat_of(draft).leave(draft, character)
        sides = {id: side for id, side in fight.sides.items() if id != character.id}
        initiative = {id: rolled for id, rolled in fight.initiative.items() if id in sides}
        draft.put(Fight(fight.id, sides, initiative))
    if turns.current == character.id:
        # An exchange between others belongs to the turn that is ending.
        while fight_waits(draft):
            combat_of(draft).settle(draft)
        advance(draft)
    turns = turns_here(draft)
    draft.put(replace(turns, order=tuple(id for id in turns.order if id != character.id)))
    pass_if_spent(draft)


def end(draft: Draft) -> None:
    turns_here(draft)
    for character in fighters(draft):
        combat_of(draft).leave(draft, character)
    draft.tell("fight.ended" if draft.here(Fight) else "turn.ended")
    draft.drop(Fight, draft.scene.id)
    draft.drop(Turns, draft.scene.id)


def announce_victory(draft: Draft) -> None:
    """When this line has left one side standing. The fight goes on until the GM ends it."""
    if not (draft.state.get(Fight, draft.scene.id) and draft.undoable and draft.here(Fight)):
        return
    standing = standing_in_sight(draft)
    before = standing_in_sight(View(draft.state, TIMEKEEPER, draft.scene))
    # One who has only gone into hiding is not beaten.
    still_known = (
        any(not draft.is_hidden(it) for it in draft.characters_of(each.id for each in side))
        for side in before.values()
    )
    if len(standing) < 2 <= sum(still_known):
        names = tuple(each.name for side in standing.values() for each in side)
        draft.announce(
            Notice(phrase("fight.won", names=names) if names else phrase("fight.all_down"))
        )


def _from_current(turns: Turns) -> tuple[str, ...]:
    index = turns.order.index(turns.current)
    return turns.order[index:] + turns.order[:index]


def _advance_fight(draft: Draft, turns: Turns) -> None:
    done = tuple(dict.fromkeys((*turns.done, turns.current)))
    able = {each.id for each in fighters(draft) if combat_of(draft).has_turn(draft, each)}
    following = next((id for id in turns.order if id in able and id not in done), None)
    if following is None and (again := combat_of(draft).encore(draft)):
        following = again.id
    if following:
        draft.put(replace(turns, current=following, done=done))
        return
    for character in fighters(draft):
        combat_of(draft).end_round(draft, character)
        conditions.count_turn(draft, character)
        draft.show(character)
    fight = fight_here(draft)
    order = tuple(id for id in turns.order if id in fight.sides)
    if len(standing_in_sight(draft)) > 1 and combat_of(draft).rerolls_initiative(draft):
        draft.put(replace(fight, initiative={}))
        _roll_initiative(draft, fighters(draft), turns.round + 1)
        order = _by_initiative(draft)
    else:
        draft.tell("fight.round", round=turns.round + 1)
    _begin_round(draft, order, turns.round + 1, turns.narrators)


def _begin_round(
    draft: Draft, order: tuple[str, ...], round: int, narrators: tuple[str, ...]
) -> None:
    able = (each.id for each in draft.characters_of(order) if combat_of(draft).can_act(draft, each))
    draft.put(Turns(draft.scene.id, order, next(able, order[0]), round, narrators))


def _enlist(draft: Draft, named: Character, side: int) -> Character:
    character = combat_of(draft).fighter(draft, named)
    if fight_of(draft, character):
        raise Refusal("fight.already_in", name=character.name)
    if sheets_of(draft).is_dead(draft, character):
        raise Refusal("character.dead", name=character.name)
    fight = fight_here(draft)
    if len(fight.sides) >= MOST_FIGHTERS:
        raise Refusal("fight.too_many", limit=MOST_FIGHTERS)
    draft.put(replace(fight, sides={**fight.sides, character.id: side}))
    return character


def _side_for(view: View, fight: Fight, character: Character, beside: Character | None) -> int:
    """The side named or else, for a player's character, the players'; for the GM's, the GM's."""
    if beside:
        beside = combat_of(view).fighter(view, beside)
        return fight_here(view, beside).sides[beside.id]
    alike = (each for each in reversed(fighters(view)) if bool(each.owner) == bool(character.owner))
    return next((fight.sides[each.id] for each in alike), max(fight.sides.values()) + 1)


def _roll_initiative(draft: Draft, characters: Sequence[Character], round: int) -> None:
    fight = fight_here(draft)
    initiative, throws = dict(fight.initiative), []
    for character in characters:
        if combat_of(draft).can_act(draft, character):
            roll, tiebreak = combat_of(draft).initiative(draft, character)
            initiative[character.id] = roll.total, tiebreak
            throws.append(Initiative(draft.who(character), roll))
    draft.put(replace(fight, initiative=initiative))
    if throws:
        unseen = all(each.who.hidden for each in throws)
        order = tuple(id for id in _by_initiative(draft) if any(it.who.id == id for it in throws))
        draft.announce(InitiativeCard(round, tuple(throws), order), GM_ONLY if unseen else None)


def _by_initiative(view: View) -> tuple[str, ...]:
    """Highest first. The sort is stable, so a full tie goes to whoever was listed first."""
    fight = fight_here(view)
    rolled = sorted(
        (id for id in fight.sides if id in fight.initiative),
        key=lambda id: fight.initiative[id],
        reverse=True,
    )
    return (*rolled, *(id for id in fight.sides if id not in fight.initiative))
