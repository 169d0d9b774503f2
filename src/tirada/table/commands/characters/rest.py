"""Time passing between scenes."""

from tirada.language import Refusal, phrase
from tirada.table.cards.fight import fight_of
from tirada.table.characters.players import players_here, take_everyone
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words, keywords, within
from tirada.table.system.game import effect_rules_of, sheets_of

_UNITS = keywords("hours|hour|horas|hora|h", "days|day|días|día|d", "weeks|week|semanas|semana")
_LONGEST = 999


@command("rest", "descanso", "rest", Access.GM)
def rest(draft: Draft, words: Words) -> None:
    """`[NAMES:] N horas | días`. With no names, this scene's players and their vehicles."""
    is_for_all = take_everyone(draft, words) or not (":" in words.text or words.sees(draft.names()))
    resting = _party(draft) if is_for_all else draft.several(words)
    words.take(":")
    count = 1 if words.take("un|una|one|a|an") else words.count(phrase("rest.time"), 1, _LONGEST)
    unit = words.choose(_UNITS, "rest_unit")
    if unit == "weeks":
        count, unit = within(phrase("rest.time"), 7 * count, 1, _LONGEST), "days"
    if not resting:
        raise Refusal("ask.nobody")
    for character in resting:
        if fight_of(draft, character):
            raise Refusal("character.busy_in_fight", name=character.name)
    time = phrase(f"rest.in_{unit}", count=count)
    if is_for_all:  # naming them would show what has happened to them out of sight
        draft.tell("rest.for_all", time=time)
    elif not all(map(draft.is_hidden, resting)):
        draft.tell("rest.for_some", time=time, names=resting)
    for character in resting:
        if not sheets_of(draft).is_dead(draft, character):
            effect_rules_of(draft).rest(draft, character, count * (24 if unit == "days" else 1))


def _party(draft: Draft) -> list[Character]:
    people = players_here(draft)
    players = {each.owner for each in people}
    return people + [each for each in draft.characters() if each.vehicle and each.owner in players]


COMMANDS = (rest,)
