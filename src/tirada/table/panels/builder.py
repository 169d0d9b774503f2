"""The roll builder, whose fields the GM also asks for a roll with."""

from msgspec.structs import replace

from tirada.language import Label, phrase
from tirada.table.cards import tasks
from tirada.table.cards.tasks import TaskState
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Blocks, Field, Form, Input
from tirada.table.model.records import Character, Role
from tirada.table.panels.fields import choice_field, essential, modifier_field, number_field
from tirada.table.syntax.words import quoted
from tirada.table.system.game import game_of, grades, roll_rules_of


def builder(view: View, id: str | None) -> Blocks:
    """For a character that this member plays or, with none, for themselves."""
    character = view.get(Character, id or "")
    if view.member.role is Role.SPECTATOR:
        return ()
    if character and (character.vehicle or not view.controls(character)):
        return ()
    how = [(phrase(f"roll.how.{name}"), f"/{name} ") for name in ("roll", "private", "blind")]
    start = acting(character, "") if character else ""
    secrecy = choice_field(phrase("roll.how.name"), "{}", how)
    options = roll_rules_of(view).option_fields(view, character) if game_of(view).rolls else ()
    fields = (secrecy, *roll_fields(view, *options))
    return (Form(start, fields, phrase("roll.submit"), f"{start}/odds ", preview_from=1),)


def roll_fields(view: View, *options: Field) -> list[Field]:
    """A roll, field by field: the pool, its difficulty, those options and its label."""
    rules = game_of(view).rolls
    label = Field(phrase("roll.label"), " # {}")
    if rules is None:
        dice = Field(phrase("roll.dice"), input=Input.TRAITS, value="1d20", required=True)
        difficulty = number_field(phrase("attempt.difficulty"), " dif {}")
        return [essential(dice), essential(difficulty), label]
    fields = [
        essential(rules.pool_field()),
        modifier_field(),
        *map(essential, _difficulty_fields(view)),
    ]
    if under_way := [
        t for t in tasks.tasks(view) if tasks.progress(view, t).state is TaskState.OPEN
    ]:
        names: list[tuple[Label, Label]] = [
            (phrase("roll.no_task"), ""),
            *((each.name, quoted(each.name)) for each in under_way),
        ]
        fields.append(essential(choice_field(phrase("roll.task"), " task {}", names)))
    if rivals := [(each.name, quoted(each.name)) for each in view.characters() if not each.vehicle]:
        nobody: tuple[Label, Label] = (phrase("roll.no_rival"), "")
        fields.append(choice_field(phrase("roll.rival"), " against {}:", [nobody, *rivals]))
        fields.append(Field(phrase("roll.rival_rolls"), " {}"))
        if rules.rival_has_difficulty:
            theirs = difficulty_field(view, phrase("roll.no_difficulty"))
            fields.append(
                replace(theirs, label=phrase("roll.rival_difficulty"), pattern=" rival dif {}")
            )
    return [*fields, *rules.task_fields(), *options, label]


def _difficulty_fields(view: View) -> list[Field]:
    if grades(view):
        return [difficulty_field(view, phrase("roll.no_difficulty"))]
    number = number_field(phrase("attempt.difficulty"), " dif {}")
    return [number] if roll_rules_of(view).has_difficulty else []


def difficulty_field(view: View, unset: Label) -> Field:
    """The table's named difficulties, after a choice that gives none."""
    named = [
        (phrase("roll.grade", name=name, number=number), str(number))
        for name, number in grades(view)
    ]
    return choice_field(phrase("attempt.difficulty"), " dif {}", [(unset, ""), *named])
