"""An attempt in words."""

from tirada.language import Label, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.system.game import sheets_of


def describe(view: View, pool: Pool) -> Label:
    if pool.notation is not None:
        return pool.notation
    terms = tuple([sheets_of(view).label(view, trait) for trait in pool.traits]) or (
        f"{pool.dice}d10",
    )
    if pool.modifier:
        return phrase("attempt.modified", terms=terms, modifier=pool.modifier)
    return phrase("attempt.terms", terms=terms)


def summary(view: View, attempt: Attempt) -> Label:
    text = describe(view, attempt.pool)
    if attempt.difficulty is not None:
        text = phrase("attempt.against", roll=text, difficulty=attempt.difficulty)
    rival = view.get(Character, attempt.rival.character or "") if attempt.rival else None
    if rival and not view.is_hidden(rival):
        text = phrase("attempt.contested", roll=text, name=rival.name)
    return phrase("attempt.labelled", roll=text, label=attempt.label) if attempt.label else text
