"""Making a character step by step. The draft posts nothing until it is presented."""

from collections.abc import Callable

from msgspec.structs import replace

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.growth import Approved, Creation
from tirada.table.cards.powers import MOST_POWERS, LibraryPower
from tirada.table.characters import requests
from tirada.table.commands.characters.sheets import editable
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.growth import creation
from tirada.table.growth.creation import Plan
from tirada.table.model.records import Character
from tirada.table.rolls.reading.power_rolls import read_power, read_power_name
from tirada.table.syntax.words import Vocabulary, Words, keywords, valid_name
from tirada.table.system.game import sheets_of
from tirada.table.system.growth import Option, Rating
from tirada.table.turns import floor

_VERBS = keywords(
    "step|paso", "add|añadir", "remove|quitar", "waive|eximir",
    "submit|enviar", "withdraw|retirar", "cancel|cancelar",
)  # fmt: skip


@command("create", "crear", "create", Access.FREE, undoable=False)
def create(draft: Draft, words: Words) -> None:
    character = editable(draft, words)
    if character.vehicle or not character.owner:
        raise Refusal("creation.not_a_players", name=character.name)
    if draft.get(Approved, character.id):
        raise Refusal("creation.is_approved", name=character.name)
    so_far = draft.get(Creation, character.id) or Creation(character.id)
    verb = words.match(_VERBS)
    if verb in ("withdraw", "cancel"):
        draft.undoable = bool(requests.withdraw(draft, character, creation.is_presentation))
        if draft.undoable:
            draft.confide(character, "growth.withdrawn", what=phrase("creation.request"))
        if verb == "cancel":
            draft.drop(Creation, character.id)
            draft.undoable = False
        return
    if creation.is_presented(draft, character) and not draft.member.is_gm:
        raise Refusal("creation.waiting", name=character.name)
    if verb == "submit":
        draft.undoable = True
        creation.present(draft, character, draft.put(so_far))
    else:
        draft.put(_CHANGES[verb](draft, character, creation.plan_for(draft.known, so_far), words))


def _set_values(draft: Draft, _: Character, plan: Plan, words: Words) -> Creation:
    """`Fuerza 3, raza lupus`."""
    keys = _fields(plan)
    names = [(name, key) for name, key in sheets_of(draft).fields(draft).names if key in keys]
    so_far = plan.creation
    for key in words.listing(Vocabulary(names), "trait"):
        field = _fields(creation.plan_for(draft.known, so_far))[key]  # an option moves the ratings
        if isinstance(field, Option):
            so_far = replace(so_far, options={**so_far.options, key: _chosen(field, words)})
        else:
            value = words.new_value(field.label, field.value, field.lowest, field.highest)
            moved = {**so_far.moved, key: value - field.start}
            so_far = replace(so_far, moved={key: by for key, by in moved.items() if by})
    return so_far


def _fields(plan: Plan) -> dict[str, Rating | Option]:
    ratings = {each.key: each for section in plan.sections for each in section.ratings}
    return {**ratings, **{each.key: each for section in plan.sections for each in section.options}}


def _chosen(option: Option, words: Words) -> str:
    names = Vocabulary((name, key) for key, it in option.choices.items() for name in (it, key))
    if not option.is_text:
        return words.choose(names, "value")
    first = words.at
    if words.match(names):
        return Words(words.since(first)).until()
    text = valid_name(words.until(",", ";"))
    if any(letter.isdigit() for letter in text):  # `tribu Bunyip Rabia 4`
        raise Refusal("creation.text_with_number", what=option.label)
    return text


def _turn_to(draft: Draft, character: Character, plan: Plan, words: Words) -> Creation:
    """The last step is the review."""
    step = words.number(phrase("creation.step"), 1, len(plan.steps) + 1)
    return replace(plan.creation, step=step - 1)


def _add_power(draft: Draft, character: Character, plan: Plan, words: Words) -> Creation:
    """One from the library, or one defined as `/power` does."""
    shelf = Vocabulary((it.power.name, it.power) for it in draft.known.all(LibraryPower).values())
    name, held = read_power_name(words, shelf), plan.creation.powers
    power = (shelf.get(name) if words.done else None) or read_power(
        draft, character, name, "", words
    )
    kinds = [kind for section in plan.sections for kind in section.kinds]
    if power.kind not in kinds:
        raise Refusal("creation.which_kind", kinds=tuple(phrase(f"power.kind.{k}") for k in kinds))
    if Vocabulary((each.name, each) for each in held).get(name):
        raise Refusal("name.taken", name=name)
    if len(held) >= MOST_POWERS:
        raise Refusal("sheet.too_many", limit=MOST_POWERS)
    return replace(plan.creation, powers=(*held, power))


def _remove_power(draft: Draft, character: Character, plan: Plan, words: Words) -> Creation:
    held = plan.creation.powers
    power = words.choose(Vocabulary((each.name, each) for each in held), "power")
    return replace(plan.creation, powers=tuple(each for each in held if each is not power))


def _waive(draft: Draft, character: Character, plan: Plan, words: Words) -> Creation:
    floor.require(draft, Access.GM)
    names: list[tuple[Label, str]] = [(title, key) for key, title in plan.budgets.items()]
    budget = words.choose(Vocabulary(names + [(key, key) for key in plan.budgets]), "value")
    waived = [each for each in plan.creation.waived if each != budget]
    if words.switch():
        waived.append(budget)
        draft.confide(character, "creation.waived_for", budget=plan.budgets[budget])
    return replace(plan.creation, waived=tuple(waived))


_CHANGES: dict[str | None, Callable[[Draft, Character, Plan, Words], Creation]] = {
    None: _set_values,
    "step": _turn_to,
    "add": _add_power,
    "remove": _remove_power,
    "waive": _waive,
}

COMMANDS = (create,)
