"""Spending experience, and keeping an approved sheet from rising in any other way."""

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.growth import Approved
from tirada.table.cards.powers import Power, Powers
from tirada.table.cards.requests import Learning, Raising, Request
from tirada.table.characters import requests
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import casting, conditions, wording
from tirada.table.growth import experience
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words, quoted
from tirada.table.system.game import growth_rules_of, sheets_of
from tirada.table.system.growth import Raise


def must_pay(view: View, character: Character) -> bool:
    return not view.member.is_gm and view.get(Approved, character.id) is not None


def edit(draft: Draft, character: Character, words: Words) -> list[Label]:
    """What `/sheet` does, as far as this member may."""
    sheets = sheets_of(draft)
    points = sheets.experience(draft, character)
    if not must_pay(draft, character):
        changes = sheets.edit(draft, character, words)
    else:
        rules = growth_rules_of(draft)
        settled, raises = rules.settled(draft, character), rules.raises(draft, character)
        changes = sheets.edit(draft, character, words)
        if rules.settled(draft, character) != settled:
            raise _not_free(draft, character, raises)
    if difference := sheets.experience(draft, character) - points:
        experience.book(draft, character, difference, phrase("growth.corrected"))
    return changes


def _not_free(view: View, character: Character, before: dict[str, Raise]) -> Refusal:
    now = growth_rules_of(view).raises(view, character)
    raised = (it for key, it in before.items() if key not in now or now[key].level > it.level)
    lines = (phrase("growth.line", name=quoted(character.name), what=it.label) for it in raised)
    return Refusal("growth.not_free", name=character.name).offering(None, *lines)


def raising(view: View, character: Character, trait: str) -> Request:
    found = growth_rules_of(view).raises(view, character).get(trait)
    if found is None:
        raise Refusal("growth.not_raised", trait=sheets_of(view).label(view, trait))
    what = phrase("sheet.value", name=found.label, value=found.level)
    return Request(what, Raising(trait, found.level), found.price)


def learning(view: View, character: Character, power: Power) -> Request:
    if casting.power_names(view, character.id).get(power.name):
        raise Refusal("growth.has_power", name=character.name, power=power.name)
    price = growth_rules_of(view).power_price(view, character, power)
    return Request(wording.described(view, power), Learning(power), price)


def asked_powers(view: View, character: Character) -> list[Power]:
    subjects = (each.subject for each in requests.pending(view, character))
    return [each.power for each in subjects if isinstance(each, Learning)]


def is_for_the_same(one: Request, other: Request) -> bool:
    match one.subject, other.subject:
        case Raising(first), Raising(second):
            return first == second
        case Learning(first_power), Learning(second_power):
            return first_power.name == second_power.name
    return False


def propose(draft: Draft, character: Character, request: Request) -> None:
    """What has no price always waits for the GM."""
    if any(is_for_the_same(each, request) for each in requests.pending(draft, character)):
        raise Refusal("growth.already_asked", what=request.summary)
    _require_enough(character, request, experience.available(draft, character))
    if draft.member.is_gm or (request.price and draft.rule("approval") == "through"):
        buy(draft, character, request)
    else:
        requests.ask(draft, character, request)
        draft.confide(character, "growth.asked", what=priced(request))


def priced(request: Request) -> Label:
    if not request.price:
        return request.summary
    return phrase("growth.priced", what=request.summary, price=request.price)


def _require_enough(character: Character, request: Request, points: int) -> None:
    if request.price > points:
        what, price = request.summary, request.price
        raise Refusal("growth.too_few", name=character.name, what=what, price=price, left=points)


def buy(draft: Draft, character: Character, request: Request) -> None:
    """At the price that was asked, if the sheet still stands where it did."""
    _require_enough(character, request, sheets_of(draft).experience(draft, character))
    subject, what = request.subject, request.summary
    if isinstance(subject, Raising):
        found = growth_rules_of(draft).raises(draft, character).get(subject.trait)
        if found is None or found.level != subject.level:
            raise Refusal("growth.outdated", name=character.name, what=what)
        sheets_of(draft).edit(draft, character, Words(found.edit))
    else:
        assert isinstance(subject, Learning)
        learning(draft, character, subject.power)
        conditions.require_room(draft, character)
        draft.put(Powers(character.id, (*casting.powers_of(draft, character.id), subject.power)))
        what = subject.power.name
    experience.change(draft, character, -request.price, what)
    left = sheets_of(draft).experience(draft, character)
    draft.confide(character, "growth.bought", what=what, price=request.price, left=left)
