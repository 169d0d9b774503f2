"""Everything that changes a number. Rolls, odds, advice and forecasts all ask here."""

from collections.abc import Iterable, Iterator

from tirada.dice.result import Part
from tirada.language import Label, Phrase, phrase
from tirada.table.cards.effects import UNNAMED, WOUNDS, Aspect, Effect, Modifier, Occasion
from tirada.table.cards.powers import Conditions, Powers
from tirada.table.model.lookup import Lookup
from tirada.table.system.game import effect_rules_of


def modifiers_for(view: Lookup, id: str | None, occasion: Occasion) -> list[Modifier]:
    """Those of that character which apply, its sheet's first."""
    if id is None:
        return []
    rules = effect_rules_of(view)
    found = [*rules.own_modifiers(view, id, occasion), *occasion.chosen]
    for bearer in rules.bearers(view, id):
        for source, effects in lasting_effects(view, bearer):
            own = (it for it in effects if bearer == id or it.aspect is not Aspect.TRAIT)
            found += (Modifier(source, it.aspect, it.amount, it.subject) for it in own)
    found = [each for each in found if occasion.takes(each.aspect, each.subject)]
    if not any(each.source == WOUNDS for each in found):
        return [each for each in found if each.amount]
    is_spared = any(each.aspect is Aspect.NO_WOUNDS for each in found)
    return [
        each
        for each in found
        if (each.amount or each.aspect is Aspect.NO_WOUNDS)
        and not (is_spared and each.source == WOUNDS)
    ]


def lasting_effects(view: Lookup, id: str) -> Iterator[tuple[Label, tuple[Effect, ...]]]:
    """By their source, as a card may name it."""
    if powers := view.get(Powers, id):
        yield from ((each.name, each.effects) for each in powers.powers if each.is_always_on)
    if conditions := view.get(Conditions, id):
        for each in conditions.conditions:
            if each.left.count:
                yield UNNAMED if each.hidden else each.name, each.effects


def rating(view: Lookup, id: str, trait: str, base: int) -> int:
    """That trait as it counts now, which may be below zero."""
    return base + sum(each.amount for each in modifiers_for(view, id, Occasion(traits=(trait,))))


def extra_actions(view: Lookup, id: str) -> int:
    return total(modifiers_for(view, id, Occasion()), Aspect.ACTIONS)


def total(modifiers: Iterable[Modifier], aspect: Aspect) -> int:
    return sum(each.amount for each in modifiers if each.aspect is aspect)


def parts(modifiers: Iterable[Modifier], aspect: Aspect) -> tuple[Part, ...]:
    return tuple(Part(each.source, each.amount) for each in modifiers if each.aspect is aspect)


def trait_parts(modifiers: Iterable[Modifier], trait: str, base: Part) -> tuple[Part, ...]:
    """The trait and then what changes it. Together they never come to less than zero."""
    own = [it for it in modifiers if (it.aspect, it.subject) == (Aspect.TRAIT, f"trait:{trait}")]
    found, left = [base], base.value
    for each in sorted(own, key=lambda it: it.amount < 0):
        if amount := max(each.amount, -left):
            found.append(Part(each.source, amount))
            left += amount
    return tuple(found)


def tags(modifiers: Iterable[Modifier], *aspects: Aspect) -> tuple[Phrase, ...]:
    """For those that a card's arithmetic has no place for."""
    return tuple(
        phrase(f"effect.tag.{each.aspect}", name=each.source, amount=each.amount)
        for each in modifiers
        if each.aspect in (*aspects, Aspect.NO_WOUNDS)
    )
