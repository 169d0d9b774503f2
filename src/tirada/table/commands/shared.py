"""The groups of commands that a game picks from."""

from tirada.table.commands import (
    characters,
    combat,
    conditions,
    creation,
    deadlines,
    dice,
    growth,
    harm,
    help,
    library,
    macros,
    odds,
    order,
    powers,
    requests,
    rest,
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
    *macros.COMMANDS,
    *help.COMMANDS,
    *characters.SHEET_COMMANDS,
    growth.give,
    *powers.COMMANDS,
    *library.COMMANDS,
    *conditions.COMMANDS,
    *requests.COMMANDS,
)
WITH_EVERY_PART = (
    dice.retry,
    *tasks.COMMANDS,
    *creation.COMMANDS,
    growth.raise_trait,
    *harm.COMMANDS,
    *rest.COMMANDS,
    *order.FIGHT_COMMANDS,
    *combat.COMMANDS,
)
"""For a game with rolls, combat and growth."""
