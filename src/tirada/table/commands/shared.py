"""The groups of commands that a game picks from."""

from tirada.table.commands import (
    characters,
    combat,
    deadlines,
    dice,
    help,
    odds,
    order,
    running,
    scenes,
    talk,
    tasks,
)

EVERY_GAME = (
    *dice.COMMANDS,
    *odds.COMMANDS,
    *talk.COMMANDS,
    *order.COMMANDS,
    *scenes.COMMANDS,
    *deadlines.COMMANDS,
    *characters.COMMANDS,
    *running.COMMANDS,
    *help.COMMANDS,
)
WITH_RULES = (
    dice.retry,
    *tasks.COMMANDS,
    *characters.SHEET_COMMANDS,
    *order.FIGHT_COMMANDS,
    *combat.COMMANDS,
)
"""For a game with tests, sheets and combat."""
