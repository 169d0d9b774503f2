"""Setting the order of turns by the initiative that a game's file gives."""

from msgspec.structs import replace

from tirada.dice import rolling
from tirada.dice.result import Kind, Part, Roll
from tirada.games.defined.sheet import definition_at, sheet_of, values_now, worked_out
from tirada.language import Refusal, phrase
from tirada.table.cards.effects import Aspect, Occasion, RollKind
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.characters.players import players_here
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions, modifiers
from tirada.table.model.layout import Form, Group
from tirada.table.model.posts import GM_ONLY
from tirada.table.model.records import Character, Turns
from tirada.table.panels.fields import names_field
from tirada.table.syntax.words import Words
from tirada.table.turns import turn_order


@command("defined.initiative", "iniciativa", "initiative", Access.GM)
def initiative(draft: Draft, words: Words) -> None:
    """A tie goes to whoever adds more, and then to whoever was named first."""
    characters = draft.several(words)
    if len(characters) > turn_order.MOST_FIGHTERS:
        raise Refusal("sheet.too_many", limit=turn_order.MOST_FIGHTERS)
    standings = {each.id: _roll(draft, each) for each in characters}
    draft.drop(Turns, draft.scene.id)
    turn_order.arrange(draft, sorted(characters, key=lambda it: standings[it.id], reverse=True))


def _roll(draft: Draft, character: Character) -> tuple[int, int]:
    game, occasion = definition_at(draft), Occasion(RollKind.INITIATIVE)
    assert game.initiative
    values = values_now(draft, game, sheet_of(draft, character.id))
    found = modifiers.modifiers_for(draft, character.id, occasion)
    adds = Part(phrase("attempt.modifier"), worked_out(game.initiative.adds, values))
    parts, roll = (adds, *modifiers.parts(found, Aspect.TOTAL)), Roll(Kind.SUM, (), 0)
    if dice := game.initiative.dice:
        roll = rolling.roll(dice, draft.dice)
        parts = (Part(str(dice.root), roll.total), *parts)
    roll = replace(roll, total=sum(each.value for each in parts), parts=parts)
    conditions.count_roll(draft, character.id, occasion)
    card = RollCard(Side(draft.who(character), roll, phrase("defined.initiative")))
    draft.post(card, character, GM_ONLY if draft.is_hidden(character) else None)
    return roll.total, adds.value


def form(view: View) -> Group:
    who = names_field(phrase("turn.who"), view.characters(), " {}", players_here(view))
    rolling_it = Form("/initiative", (who,), phrase("roll.submit"))
    has_order = view.here(Turns) is not None
    return Group("initiative", phrase("defined.initiative"), (rolling_it,), folded=has_order)
