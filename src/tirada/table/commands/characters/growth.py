"""Awarding experience, and spending it."""

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.powers import LibraryPower, Power
from tirada.table.characters import requests
from tirada.table.characters.players import players_or_named
from tirada.table.commands.arguments import own_character
from tirada.table.commands.characters.sheets import read_reason
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.growth import experience, purchases
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.game import growth_rules_of, sheets_of

MOST_EXPERIENCE = 999


@command("xp", "px", "xp", Access.GM)
def give(draft: Draft, words: Words) -> None:
    award(draft, players_or_named(draft, words), words)


def award(draft: Draft, characters: list[Character], words: Words) -> None:
    points = words.number(phrase("sheet.xp"), -MOST_EXPERIENCE, MOST_EXPERIENCE)
    reason = read_reason(words)
    for character in characters:
        experience.change(draft, character, points, reason)
        if reason:
            draft.confide(character, "sheet.awarded_for", points=points, reason=reason)
        else:
            draft.confide(character, "sheet.awarded", points=points)


@command("raise", "subir", "raise", Access.FREE)
def raise_trait(draft: Draft, words: Words) -> None:
    """`[NAME:] TRAIT | POWER [no]`. With `no`, a purchase that waits is taken back."""
    character = own_character(draft, words)
    if character.vehicle:
        raise Refusal("creation.not_a_players", name=character.name)
    chosen = words.choose(_on_offer(draft, character), "trait")
    if isinstance(chosen, Power):
        request = purchases.learning(draft, character, chosen)
    else:
        request = purchases.raising(draft, character, chosen)
    if words.peek().isdigit() or words.is_at_change:
        raise Refusal("growth.one_level", what=request.summary)
    if words.switch():
        purchases.propose(draft, character, request)
    elif requests.withdraw(draft, character, lambda it: purchases.is_for_the_same(it, request)):
        draft.confide(character, "growth.withdrawn", what=request.summary)
    else:
        raise Refusal("request.none", name=character.name)


def _on_offer(draft: Draft, character: Character) -> Vocabulary[str | Power]:
    raises = growth_rules_of(draft).raises(draft.known, character)
    powers = [each.power for each in draft.known.all(LibraryPower).values()]
    powers += purchases.asked_powers(draft.known, character)
    names: list[tuple[Label, str | Power]] = [*sheets_of(draft).traits(draft).names]
    names += [(each.label, key) for key, each in raises.items()]
    return Vocabulary(names + [(each.name, each) for each in powers])
