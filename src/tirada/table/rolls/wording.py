"""An attempt in words."""

from tirada.language import Label, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.system.game import game_of, sheets_of


def describe(view: View, pool: Pool) -> Label:
    terms = tuple([sheets_of(view).label(view, trait) for trait in pool.traits])
    if pool.notation is not None:
        return phrase("attempt.terms", terms=(pool.notation, *terms)) if terms else pool.notation
    rules = game_of(view).rolls
    terms = terms or (rules.spell(pool) if rules else "",)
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
