"""Plain dice at the table, with the traits that are added to them."""

from msgspec.structs import replace

from tirada.dice import notation, rolling
from tirada.dice.result import Part, Roll
from tirada.dice.tree import Chain, Expression
from tirada.language import Refusal
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import Occasion
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions
from tirada.table.model.records import Character
from tirada.table.system.game import sheets_of


def expression_of(view: View, character: Character | None, pool: Pool) -> Expression:
    return _plus(notation.parse(pool.notation or ""), _added(view, character, pool))


def roll_plain(draft: Draft, character: Character | None, attempt: Attempt) -> Roll:
    dice, parts = (
        notation.parse(attempt.pool.notation or ""),
        _added(draft, character, attempt.pool),
    )
    goal, label = attempt.difficulty, attempt.label
    roll = rolling.roll(_plus(dice, parts), draft.dice, difficulty=goal, label=label)
    if not (character and parts):
        return roll
    conditions.count_roll(draft, character.id, Occasion(traits=attempt.pool.traits))
    rolled = Part(str(dice.root), roll.total - sum(each.value for each in parts))
    return replace(roll, parts=(rolled, *parts))


def _added(view: View, character: Character | None, pool: Pool) -> list[Part]:
    if not pool.traits:
        return []
    if character is None:
        raise Refusal("attempt.needs_sheet")
    return [it for key in pool.traits for it in sheets_of(view).rolled_parts(view, character, key)]


def _plus(dice: Expression, parts: list[Part]) -> Expression:
    added = tuple(("+", each.value) for each in parts)
    return replace(dice, root=Chain(dice.root, added)) if added else dice
