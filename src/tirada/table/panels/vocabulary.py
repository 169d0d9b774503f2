"""What the composer can complete."""

from dataclasses import dataclass

from tirada.language import Label, phrase
from tirada.table.cards import tasks
from tirada.table.drafting.command import Command
from tirada.table.drafting.view import View
from tirada.table.effects.casting import powers_of
from tirada.table.model.records import Member
from tirada.table.system.game import game_of, grades, sheets_of


@dataclass(frozen=True, slots=True)
class Completions:
    commands: tuple[Command, ...]
    characters: tuple[str, ...]
    members: tuple[str, ...]
    tasks: tuple[str, ...]
    traits: tuple[Label, ...]
    options: tuple[Label, ...]  # words of a roll: its options and its grades


def completions(view: View) -> Completions:
    sheets, rules = game_of(view).sheets, game_of(view).rolls
    traits = dict.fromkeys(key for _, key in sheets.traits(view).names)
    options: list[Label] = ["dif"]
    options += [each.name for own in view.own_characters() for each in powers_of(view, own.id)]
    if rules:
        options += [phrase("attempt.word.task"), phrase("attempt.word.against")]
        options += [name for name, _ in grades(view)]
        options += [option.word for option in rules.options]
    return Completions(
        tuple(each for each in game_of(view).commands if each.is_for(view.member)),
        tuple(each.name for each in view.characters()),
        tuple(each.name for each in view.all(Member).values()),
        tuple(each.name for each in tasks.tasks(view)),
        tuple(sheets_of(view).label(view, key) for key in traits),
        tuple(options),
    )
