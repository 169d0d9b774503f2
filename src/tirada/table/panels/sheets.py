"""Characters, their sheets, and the roll builder."""

from dataclasses import dataclass

from tirada.language import Label, Phrase, phrase
from tirada.table import tasks
from tirada.table.attempt import grades
from tirada.table.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Group,
    Text,
    Tone,
)
from tirada.table.panels.fields import choice_field, number_field, quoted
from tirada.table.posts import Who
from tirada.table.records import Character, Member, Role, SheetLock
from tirada.table.view import View, acting


@dataclass(frozen=True, slots=True)
class Listed:
    who: Who
    player: str | None  # their name
    condition: Phrase | None
    playable: bool  # this member can speak as it
    has_sheet: bool  # this member can open its sheet


def roster(view: View) -> list[Listed]:
    """The characters that this member knows of: their own first, then the other players'."""
    found = []
    for each in sorted(view.characters(), key=lambda c: (c.owner != view.member.id, not c.owner)):
        player = view.get(Member, each.owner or "")
        found.append(
            Listed(
                view.who(each),
                player.name if player else None,
                view.sheets.condition(view, each) if view.game.sheets else None,
                view.controls(each) and not each.vehicle,
                view.member.is_gm or (view.knows(each) and view.game.sheets is not None),
            )
        )
    return found


def sheet(view: View, id: str) -> Blocks:
    """Nothing, for a character that is gone or that this member does not know of."""
    character = view.get(Character, id)
    if character is None or not view.sees(character):
        return ()
    blocks: Blocks = ()
    if view.game.sheets and view.knows(character):
        blocks = view.sheets.layout(view, character)
    elif view.game.sheets:
        blocks = (Text(view.sheets.condition(view, character)),)
    if view.member.is_gm:
        return (*blocks, _manage(view, character))
    if may_edit(view, character):
        renaming = (_renaming(character),)
        return (*blocks, Group("rename", phrase("character.rename"), renaming, folded=True))
    return blocks


def _renaming(character: Character) -> Form:
    name = Field(phrase("form.name"), " {}", value=character.name, required=True)
    return Form(f"/rename {quoted(character.name)}:", (name,), phrase("form.save"))


def may_edit(view: View, character: Character) -> bool:
    if view.member.role is not Role.PLAYER:
        return view.member.is_gm
    return view.controls(character) and not view.get(SheetLock, character.id)


def builder(view: View, id: str | None) -> Blocks:
    """The roll builder, for a character that this member plays or, with none, for themselves."""
    character = view.get(Character, id or "")
    if view.member.role is Role.SPECTATOR:
        return ()
    if character and (character.vehicle or not view.controls(character)):
        return ()
    how = [(phrase(f"roll.how.{name}"), f"/{name} ") for name in ("roll", "private", "blind")]
    start = acting(character, "") if character else ""
    secrecy = choice_field(phrase("roll.how.name"), "{}", how)
    fields = (secrecy, *roll_fields(view, with_options=True))
    return (Form(start, fields, phrase("roll.submit"), f"{start}/odds ", preview_from=1),)


def roll_fields(view: View, with_options: bool) -> list[Field]:
    """A roll, field by field: the pool, its difficulty, its options and its label."""
    tests = view.game.tests
    label = Field(phrase("roll.label"), " # {}")
    if tests is None:
        dice = Field(phrase("roll.dice"), value="1d20", required=True)
        return [dice, number_field(phrase("attempt.difficulty"), " dif {}"), label]
    named: list[tuple[Label, Label]] = [
        (phrase("roll.grade", name=name, number=number), str(number))
        for name, number in grades(view)
    ]
    unset: tuple[Label, Label] = (phrase("roll.no_difficulty"), "")
    fields = [
        *tests.pool_fields(),
        choice_field(phrase("attempt.difficulty"), " dif {}", [unset, *named]),
    ]
    under_way = [t for t in tasks.tasks(view) if tasks.progress(view, t).state == "open"]
    if under_way:
        names: list[tuple[Label, Label]] = [
            (phrase("roll.no_task"), ""),
            *((each.name, quoted(each.name)) for each in under_way),
        ]
        fields.append(choice_field(phrase("roll.task"), " task {}", names))
    if rivals := [(each.name, quoted(each.name)) for each in view.characters() if not each.vehicle]:
        nobody: tuple[Label, Label] = (phrase("roll.no_rival"), "")
        fields.append(choice_field(phrase("roll.rival"), " against {}:", [nobody, *rivals]))
        fields.append(Field(phrase("roll.rival_rolls"), " {}"))
    return [*fields, *(tests.option_fields(view) if with_options else ()), label]


def _manage(view: View, character: Character) -> Group:
    name = quoted(character.name)
    buttons = []
    if character.owner is None:
        hidden = character.hidden or character.home
        verb = "show" if hidden else "hide"
        buttons.append(Button(phrase(f"character.{verb}"), f"/{verb} {name}"))
    if character.owner is None and not character.vehicle and view.game.sheets:
        choice = "guarded" if character.open else "open"
        buttons.append(Button(phrase(f"character.make_{choice}"), f"/npc {name}: {choice}"))
    if character.owner and view.game.sheets:
        verb = "unlock" if view.get(SheetLock, character.id) else "lock"
        buttons.append(Button(phrase(f"sheet.{verb}"), f"/{verb} {name}"))
    buttons.append(Button(phrase("character.retire"), f"/retire {name}", Tone.BAD))
    players = [(m.name, quoted(m.name)) for m in view.all(Member).values() if m.role != "spectator"]
    player = choice_field(phrase("character.player"), " {}", players)
    blocks: list[Block] = [Buttons(tuple(buttons)), _renaming(character)]
    if not character.vehicle:
        blocks.append(Form(f"/character {name}:", (player,), phrase("character.give")))
    if view.game.sheets:
        copies = number_field(phrase("character.copies"), " {}", 1, required=True)
        blocks.append(Form(f"/copy {name}:", (copies,), phrase("character.copy")))
    return Group(f"manage-{character.id}", phrase("character.manage"), tuple(blocks), folded=True)
