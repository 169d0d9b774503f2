"""What comes back with rest: Orgone, Vitality and Integrity."""

from msgspec.structs import replace

from tirada.games.cthulhutech.rules import harm
from tirada.games.cthulhutech.rules.bodies import (
    Mech,
    Person,
    is_conscious,
    orgone_left,
    sheet_of,
    trait,
    value_of,
)
from tirada.language import phrase
from tirada.table.cards.exchange import report
from tirada.table.characters.players import players_here
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character

_DAY = 24


def rest(draft: Draft, character: Character, hours: int) -> None:
    body, rates = sheet_of(draft, character), draft.numbers("rest")
    if isinstance(body, Person) and body.orgone_spent:
        before, spent = orgone_left(draft, body), body.orgone_spent - rates["orgone"] * hours
        body = draft.put(replace(body, orgone_spent=max(0, spent)))
        pool, after = phrase("ct.trait.orgone"), orgone_left(draft, body)
        moved = phrase("points.moved", pool=pool, before=before, after=after)
        draft.disclose(character, "points.gained", points=after - before, moved=moved)
    if value_of(draft, body, "regeneration") > 0:
        points = body.damage
    elif isinstance(body, Mech):
        daily = rates["integrity"] + rates["technician"] * _best(draft, character, "technician")
        points = daily * hours // _DAY
    else:
        daily = rates["vitality"] + rates["medicine"] * _best(draft, character, "medicine")
        points = daily * hours // _DAY
    if body.damage:
        report(draft, character, harm.mend(draft, body, points))


def _best(view: View, patient: Character, skill: str) -> int:
    """The players' characters in this scene look after their own."""
    carers = (view.need(Person, each.id) for each in players_here(view) if patient.owner)
    return max((trait(view, it, skill) for it in carers if is_conscious(view, it)), default=0)
