"""What the composer can complete."""

from dataclasses import dataclass

from tirada.language import Label, phrase
from tirada.table import tasks
from tirada.table.attempt import grades
from tirada.table.command import Command
from tirada.table.records import Member
from tirada.table.view import View


@dataclass(frozen=True, slots=True)
class Completions:
    commands: tuple[Command, ...]
    characters: tuple[str, ...]
    members: tuple[str, ...]
    tasks: tuple[str, ...]
    traits: tuple[Label, ...]
    options: tuple[Label, ...]  # words of a roll: its options and its grades


def completions(view: View) -> Completions:
    sheets, tests = view.game.sheets, view.game.tests
    traits = dict.fromkeys(key for _, key in sheets.traits(view).names) if sheets else {}
    options: list[Label] = ["dif"]
    if tests:
        options += [phrase("attempt.word.task"), phrase("attempt.word.against")]
        options += [name for name, _ in grades(view)]
        options += [option.word for option in tests.options]
    return Completions(
        tuple(each for each in view.game.commands if each.is_for(view.member)),
        tuple(each.name for each in view.characters()),
        tuple(each.name for each in view.all(Member).values()),
        tuple(each.name for each in tasks.tasks(view)),
        tuple(view.sheets.label(view, key) for key in traits),
        tuple(options),
    )
