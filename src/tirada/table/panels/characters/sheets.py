"""Characters and their sheets."""

from dataclasses import dataclass

from tirada.language import Phrase, phrase
from tirada.table.cards.growth import Approved, Creation
from tirada.table.characters.notes import LONGEST_NOTES, notes_of
from tirada.table.drafting.view import View
from tirada.table.growth.creation import under_way
from tirada.table.growth.purchases import must_pay
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Group,
    Input,
    Text,
    Tone,
)
from tirada.table.model.posts import Who
from tirada.table.model.records import Character, Member, Role, SheetLock
from tirada.table.panels.characters import creation, growth, library, powers
from tirada.table.panels.fields import choice_field, folded, name_field, number_field
from tirada.table.syntax.words import quoted
from tirada.table.system.game import combat_of, game_of, growth_rules_of, sheets_of


@dataclass(frozen=True, slots=True)
class Listed:
    who: Who
    player: str | None  # their name
    condition: Phrase | None
    playable: bool  # this member can speak as it
    has_sheet: bool  # this member can open its sheet


def roster(view: View) -> list[Listed]:
    """The characters that this member knows of: their own first, then the other players'."""
    characters = sorted(view.characters(), key=lambda c: (c.owner != view.member.id, not c.owner))
    return [listed(view, each) for each in characters]


def listed(view: View, character: Character) -> Listed:
    player = view.get(Member, character.owner or "")
    return Listed(
        view.who(character),
        player.name if player else None,
        sheets_of(view).condition(view, character),
        view.controls(character) and not character.vehicle,
        view.knows(character),
    )


def sheet(view: View, id: str) -> Blocks:
    """Nothing, for a character that is gone or that this member does not know of."""
    character = view.get(Character, id)
    if character is None or not view.sees(character):
        return ()
    if drafted := being_made(view, character):
        blocks = creation.guide(view, character, drafted)
    elif view.knows(character):
        blocks = whole_sheet(view, character)
    else:
        blocks = outward_signs(view, character)
    if view.member.is_gm:
        return (*blocks, _manage(view, character))
    if may_edit(view, character):
        renaming = (_renaming(character),)
        return (*blocks, Group("rename", phrase("character.rename"), renaming, folded=True))
    return blocks


def whole_sheet(view: View, character: Character) -> Blocks:
    blocks: list[Block] = [
        *powers.conditions(view, character),
        *sheets_of(view).layout(view, character),
        *powers.powers(view, character, may_edit(view, character)),
        *(library.taking(view, character) if may_edit(view, character) else ()),
        *powers.points(view, character),
        *_notes(view, character),
    ]
    if character.vehicle or not character.owner:
        return tuple(blocks)
    blocks.append(growth.spending(view, character))
    if game_of(view).growth and not view.member.is_gm and may_rate(view, character):
        is_blank = not growth_rules_of(view).settled(view, character)
        line, tone = f"/create {quoted(character.name)}:", Tone.STRONG if is_blank else Tone.QUIET
        begin = Buttons((Button(phrase("creation.begin"), line, tone),))
        blocks.insert(0 if is_blank else len(blocks), begin)
    return tuple(blocks)


def _notes(view: View, character: Character) -> Blocks:
    text = notes_of(view, character)
    blocks: list[Block] = [Text(line) for line in text.splitlines() if line]
    if may_edit(view, character):
        field = Field(phrase("notes.field", limit=LONGEST_NOTES), " {}", Input.LINES, text)
        form = Form(f"/notes {quoted(character.name)}: change:", (field,), phrase("form.save"))
        blocks.append(folded("notes.edit", form) if text else form)
    return (folded("notes.title", *blocks),) if blocks else ()


def being_made(view: View, character: Character) -> Creation | None:
    return under_way(view, character) if may_edit(view, character) else None


def outward_signs(view: View, character: Character) -> Blocks:
    """All that is known of a sheet that cannot be read."""
    return Text(sheets_of(view).condition(view, character)), *powers.condition_tags(view, character)


def _renaming(character: Character) -> Form:
    name = name_field(' "{}"', value=character.name)
    return Form(f"/rename {quoted(character.name)}:", (name,), phrase("form.save"))


def may_edit(view: View, character: Character) -> bool:
    if view.member.role is not Role.PLAYER:
        return view.member.is_gm
    return view.controls(character) and not view.get(SheetLock, character.id)


def may_rate(view: View, character: Character) -> bool:
    """Whether this member sets its traits at no cost."""
    return may_edit(view, character) and not must_pay(view, character)


def dot_range(character: Character, value: int, lowest: int, highest: int) -> tuple[int, int]:
    """A creature of the GM's passes the usual limits, so it always has one more dot to tap."""
    return (lowest, max(value, highest)) if character.owner else (0, max(value + 1, highest))


def _handing_over(view: View, character: Character) -> Form:
    now = view.get(Member, character.owner or "") or view.member
    members = (it for it in view.all(Member).values() if it.role is not Role.SPECTATOR or it == now)
    choices = [(each.name, quoted(each.name)) for each in members]
    player = choice_field(phrase("character.player"), " {}", choices, quoted(now.name))
    return Form(f"/character change {quoted(character.name)}:", (player,), phrase("character.give"))


def _manage(view: View, character: Character) -> Group:
    name = quoted(character.name)
    buttons = []
    if character.owner is None:
        hidden = view.is_hidden(character)
        verb = "show" if hidden else "hide"
        buttons.append(Button(phrase(f"character.{verb}"), f"/{verb} {name}"))
    if character.owner is None and not character.vehicle:
        choice = "guarded" if character.open else "open"
        buttons.append(Button(phrase(f"character.make_{choice}"), f"/npc change {name}: {choice}"))
    if character.owner:
        verb = "unlock" if view.get(SheetLock, character.id) else "lock"
        buttons.append(Button(phrase(f"sheet.{verb}"), f"/{verb} {name}"))
    if character.owner and not character.vehicle and game_of(view).growth:
        is_approved = view.get(Approved, character.id) is not None
        label = phrase("creation.reopen" if is_approved else "creation.approve_sheet")
        buttons.append(Button(label, f"/approve {name}: sheet{' no' * is_approved}"))
    buttons.append(Button(phrase("character.retire"), f"/retire {name}", Tone.BAD))
    blocks: list[Block] = [Buttons(tuple(buttons)), _renaming(character)]
    if game_of(view).combat is None or combat_of(view).fighter(view, character) == character:
        blocks.append(_handing_over(view, character))
    copies = number_field(phrase("character.copies"), " {}", 1, required=True)
    blocks.append(Form(f"/copy {name}:", (copies,), phrase("character.copy")))
    blocks.append(library.keeping(view, character))
    return Group(f"manage-{character.id}", phrase("character.manage"), tuple(blocks), folded=True)
