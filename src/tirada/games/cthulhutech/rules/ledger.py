"""Drama points: what each was spent on, and how they come back."""

from msgspec.structs import replace

from tirada.games.cthulhutech.rules.bodies import Person
from tirada.language import Phrase, Refusal, phrase
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.growth import experience
from tirada.table.model.records import Character, Member
from tirada.table.model.values import Record, Value
from tirada.table.secrecy.reader import Reader


class Spend(Value, frozen=True):
    id: str
    on: Phrase
    dramatic: bool = False
    player: str | None = None  # the character's at the time, and the only one who may read `on`

    def shown_to(self, reader: Member) -> Phrase:
        return self.on if reader.is_gm or reader.id == self.player else phrase("ct.spend.private")


class Ledger(Record, frozen=True, tag="ct.ledger"):
    """By character."""

    spends: tuple[Spend, ...] = ()  # this episode's
    buyable: int = 0  # spent in earlier episodes, and not given back


class Hindrance(Record, frozen=True, tag="ct.hindrance"):
    """By enemy: the points that wait to take dice from its next roll."""

    spends: tuple[tuple[str, str], ...]  # the spender, and the spend

    def shown_to(self, reader: Reader) -> "Hindrance | None":
        known = tuple(each for each in self.spends if reader.knows_of(each[0]))
        return Hindrance(self.id, known) if known else None


def ledger_of(view: View, id: str) -> Ledger:
    return view.get(Ledger, id) or Ledger(id)


def require_points(view: View, character: Character, points: int) -> Person:
    person = None if character.vehicle else view.need(Person, character.id)
    if person is None or person.drama < points:
        raise Refusal("ct.drama.too_few", name=character.name, left=person.drama if person else 0)
    return person


def spend(draft: Draft, character: Character, on: Phrase, points: int = 1) -> list[Spend]:
    person = require_points(draft, character, points)
    draft.put(replace(person, drama=person.drama - points))
    new = [Spend(draft.sources.new_id(), on, player=character.owner) for _ in range(points)]
    ledger = ledger_of(draft, character.id)
    draft.put(replace(ledger, spends=(*ledger.spends, *new)))
    return new


def grant(draft: Draft, id: str, points: int) -> int:
    """Give as many of those points as fit, and say how many did."""
    person = draft.need(Person, id)
    points = max(0, min(points, draft.number("drama", "most") - person.drama))
    draft.put(replace(person, drama=person.drama + points))
    return points


def dice_taken(view: View, character: Character | None, dice: int) -> int:
    """An enemy keeps at least one die."""
    hindrance = view.get(Hindrance, character.id) if character else None
    return max(0, min(len(hindrance.spends), dice - 1)) if hindrance else 0


def lift_hindrance(draft: Draft, enemy: str, taken: int) -> None:
    """The points beyond those that took a die could do nothing, so they were never spent."""
    hindrance = draft.get(Hindrance, enemy)
    if hindrance is None:
        return
    draft.drop(Hindrance, enemy)
    for id, spent in hindrance.spends[taken:]:
        if spender := draft.get(Character, id):
            ledger = ledger_of(draft, id)
            kept = tuple(each for each in ledger.spends if each.id != spent)
            draft.put(replace(ledger, spends=kept))
            grant(draft, id, 1)
            draft.confide(spender, "ct.drama.unused")


def close_episode(draft: Draft) -> None:
    for enemy in list(draft.all(Hindrance)):
        lift_hindrance(draft, enemy, 0)
    for character in draft.characters_of(list(draft.all(Ledger))):
        ledger = draft.need(Ledger, character.id)
        if ledger.spends:
            dramatic = sum(each.dramatic for each in ledger.spends)
            buyable = ledger.buyable + len(ledger.spends) - dramatic
            draft.put(Ledger(character.id, (), buyable))
            back = grant(draft, character.id, dramatic)
            key = "ct.drama.partly_refunded" if buyable else "ct.drama.refunded"
            draft.confide(character, key, back=back, buyable=buyable)


def buy_back(draft: Draft, character: Character, points: int) -> None:
    person, ledger = require_points(draft, character, 0), ledger_of(draft, character.id)
    cost, most = points * draft.number("drama", "cost"), draft.number("drama", "most")
    if points > ledger.buyable:
        raise Refusal("ct.drama.not_buyable", name=character.name, buyable=ledger.buyable)
    if cost > (left := experience.available(draft, character)):
        raise Refusal("ct.drama.no_xp", name=character.name, cost=cost, xp=left)
    if person.drama + points > most:
        raise Refusal("ct.drama.full", name=character.name, most=most)
    draft.put(replace(person, drama=person.drama + points))
    bought = phrase("sheet.value", name=phrase("ct.trait.drama"), value=f"+{points}")
    experience.change(draft, character, -cost, bought)
    draft.put(replace(ledger, buyable=ledger.buyable - points))
    draft.confide(character, "ct.drama.bought", points=points, cost=cost)


def on_roll(title: Phrase | str, label: str | None) -> Phrase:
    roll = phrase("attempt.labelled", roll=title, label=label) if label else title
    return phrase("ct.spend.own", roll=roll)
