"""Turn order, by hand or in a fight."""

from tirada.language import Refusal, phrase
from tirada.table.cards.fight import Fight, fight_here
from tirada.table.commands.fights.combat import ready_to_act
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.engine import forecast
from tirada.table.model.records import Character
from tirada.table.panels.fights.order import order_of_play
from tirada.table.syntax.words import Words, keywords
from tirada.table.system.game import combat_of
from tirada.table.turns import turn_order, waiting
from tirada.table.turns.sides import fight_waits

_CHANGES = keywords("fin|end", "añadir|add", "quitar|remove", "ahora|now")


def _change(draft: Draft, words: Words) -> bool:
    """`fin`, `añadir A [con B]`, `quitar A`, `ahora A`, or nothing, which shows the order."""
    if words.done:
        turn_order.turns_here(draft)
        draft.reply += order_of_play(draft)
        return True
    change = None if words.sees(draft.names()) else words.match(_CHANGES)
    if change == "fin":
        turn_order.end(draft)
    elif change == "añadir":
        characters = draft.several(words)
        beside = draft.named(words) if words.take("con|with") else None
        for character in characters:
            turn_order.add(draft, _fighter(draft, character), beside)
    elif change == "quitar":
        for character in draft.several(words):
            draft.tell("turn.removed", name=character)
            turn_order.remove(draft, _fighter(draft, character))
    elif change == "ahora":
        turn_order.give(draft, _fighter(draft, draft.named(words)))
    return change is not None


def _fighter(draft: Draft, character: Character) -> Character:
    return combat_of(draft).fighter(draft, character) if draft.here(Fight) else character


@command("turns", "turnos", "turns", Access.GM)
def set_turns(draft: Draft, words: Words) -> None:
    if not _change(draft, words):
        turn_order.arrange(draft, [_fighter(draft, each) for each in draft.several(words)])


@command("next", "siguiente", "next", Access.REACTION)
def next_turn(draft: Draft, words: Words) -> None:
    if not draft.member.is_gm:
        current = draft.need(Character, turn_order.turns_here(draft).current)
        if not draft.controls(current):
            raise Refusal("turn.not_theirs", name=draft.actor.name)
        for wait in fight_waits(draft):
            if not waiting.is_owed_by(draft, wait, draft.member):
                raise Refusal("fight.waiting", wait=waiting.describe(draft, wait) or "")
    turn_order.move_on(draft)


@command("combat", "combate", "combat", Access.GM)
def combat(draft: Draft, words: Words) -> None:
    if words.done or words.sees(_CHANGES):
        fight_here(draft)
    if not _change(draft, words):
        sides = [draft.several(words)]
        while words.take("contra|against|vs"):
            sides.append(draft.several(words))
        words.finish()
        if len(sides) < 2:
            raise Refusal("fight.needs_sides")
        turn_order.start_fight(draft, sides)


@command("flee", "huir", "flee", Access.ACTION)
def flee(draft: Draft, words: Words) -> None:
    character = ready_to_act(draft)
    draft.tell("fight.fled", name=character)
    turn_order.remove(draft, character)


@command("forecast", "pronóstico", "forecast", Access.GM, undoable=False, heavy=True)
def show_forecast(draft: Draft, words: Words) -> None:
    fights = None
    if not words.done:
        fights = words.number(phrase("forecast.fights"), 1, forecast.MOST_FIGHTS)
    words.finish()
    draft.reply += forecast.run(draft, fights).layout()


COMMANDS = (set_turns, next_turn)
FIGHT_COMMANDS = (combat, flee, show_forecast)
