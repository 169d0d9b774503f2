"""A Tager's second form: defining it, and taking it."""

from msgspec.structs import replace

from tirada.games.cthulhutech.play.editing import form_range
from tirada.games.cthulhutech.play.exchanges import Blow
from tirada.games.cthulhutech.rules import stance
from tirada.games.cthulhutech.rules.bodies import (
    Person,
    SecondForm,
    form_trait,
    is_conscious,
    toughness,
)
from tirada.games.cthulhutech.rules.traits import NAMES, OF_A_FORM
from tirada.language import Refusal, phrase
from tirada.table.cards.fight import fight_of
from tirada.table.commands.arguments import own_character
from tirada.table.commands.characters.sheets import editable
from tirada.table.commands.fights.combat import ready_to_act
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.growth.purchases import must_pay
from tirada.table.model.records import Character
from tirada.table.syntax.naming import read_name
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.game import sheets_of
from tirada.table.turns import floor, turn_order

_FIRST = "humana|humano|human|normal|no"


@command("ct.form", "forma", "form", Access.FREE)
def form(draft: Draft, words: Words) -> None:
    """`[NAME:] [FORM | humana]` changes shape, and `[NAME:] FORM, TRAIT N…` defines the form."""
    start = words.at
    character = own_character(draft, words)
    if character.vehicle:
        raise Refusal("ct.form.none", name=character.name)
    person, at_form = draft.need(Person, character.id), words.at
    known = Vocabulary([(person.form.name, True)] if person.form else [])
    if words.done:
        _shift(draft, character, not person.shifted)
    elif words.take_all(_FIRST):
        _shift(draft, character, False)
    elif words.match(known) and words.done:
        _shift(draft, character, True)
    else:
        words.at = start
        editable(draft, words)
        words.at = at_form
        _define(draft, character, words, known)
    turn_order.pass_if_spent(draft)


def _define(draft: Draft, character: Character, words: Words, known: Vocabulary[bool]) -> None:
    if must_pay(draft, character):
        raise Refusal("growth.not_free", name=character.name)
    person = draft.need(Person, character.id)
    if words.take_all("quitar|remove"):
        if person.form is None:
            raise Refusal("ct.form.none", name=character.name)
        _reshape(draft, replace(person, form=None, shifted=False))
        draft.confide(character, "sheet.unequipped", item=person.form.name)
        return
    names = NAMES.vocabulary(draft, OF_A_FORM, added=False)
    name = read_name(words, ",", known=known, numbered=names)
    new, changes = SecondForm(name, person.form.traits if person.form else {}), []
    for key in words.listing(names, "trait"):
        label, traits = NAMES.label(draft, key), dict(new.traits)
        if words.take("auto"):
            traits.pop(key, None)
        else:
            now = form_trait(draft, person, new, key)
            traits[key] = words.new_value(label, now, *form_range(key))
            changes.append(phrase("sheet.value", name=label, value=traits[key]))
        new = replace(new, traits=traits)
    if not new.traits or (not changes and new == replace(person.form or new, name=name)):
        raise Refusal("ct.form.unknown", name=character.name, form=name)
    _reshape(draft, replace(person, form=new))
    terms = phrase("list.terms", terms=tuple(changes))
    draft.confide(
        character, "sheet.equipped", item=phrase("attempt.labelled", roll=name, label=terms)
    )


def _shift(draft: Draft, character: Character, shifted: bool) -> None:
    person = draft.need(Person, character.id)
    if person.form is None:
        raise Refusal("ct.form.none", name=character.name)
    if person.shifted == shifted:
        raise Refusal("ct.form.already", name=character.name)
    if person.mech:
        raise Refusal("ct.form.in_mech", name=character.name)
    if sheets_of(draft).is_dead(draft, character):
        raise Refusal("character.dead", name=character.name)
    if not (draft.member.is_gm or is_conscious(draft, person)):
        raise Refusal("fight.cannot_act", name=character.name)
    if any(character.id in (blow.attacker, blow.defender) for blow in draft.all(Blow).values()):
        raise Refusal("ct.mech.in_exchange", name=character.name)
    floor.require(draft, Access.ACTION)
    if fight_of(draft, character) and draft.character == character:
        stance.spend_action(draft, ready_to_act(draft))
    _reshape(draft, replace(person, shifted=shifted))
    if shifted:
        draft.tell("ct.form.taken", name=character, form=person.form.name)
    else:
        draft.tell("ct.form.left", name=character)


def _reshape(draft: Draft, person: Person) -> None:
    """Its damage is scaled to its new Vitality, so that its level holds, there and back."""
    before = toughness(draft, draft.need(Person, person.id))
    after = toughness(draft, draft.put(person))
    scaled, rest = divmod(person.damage * after, before)
    draft.put(replace(person, damage=scaled + bool(rest and after < before)))
