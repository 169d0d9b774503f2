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
    *help.COMMANDS,
)
WITH_RULES = (
    dice.retry,
    *tasks.COMMANDS,
    *characters.SHEET_COMMANDS,
    *creation.COMMANDS,
    *growth.COMMANDS,
    *harm.COMMANDS,
    *rest.COMMANDS,
    *powers.COMMANDS,
    *library.COMMANDS,
    *conditions.COMMANDS,
    *requests.COMMANDS,
    *order.FIGHT_COMMANDS,
    *combat.COMMANDS,
)
"""For a game with tests, sheets and combat."""
