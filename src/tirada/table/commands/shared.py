"""The groups of commands that a game picks from."""

from tirada.table.commands import help, running
from tirada.table.commands.characters import (
    conditions,
    creation,
    growth,
    harm,
    library,
    powers,
    requests,
    rest,
    sheets,
)
from tirada.table.commands.fights import combat, order
from tirada.table.commands.rolls import dice, odds, tasks
from tirada.table.commands.story import (
    absences,
    counters,
    deadlines,
    macros,
    maps,
    notebook,
    scenes,
    talk,
)

EVERY_GAME = (
    *dice.COMMANDS,
    *odds.COMMANDS,
    *talk.COMMANDS,
    *order.COMMANDS,
    *scenes.COMMANDS,
    *deadlines.COMMANDS,
    *sheets.COMMANDS,
    *running.COMMANDS,
    *macros.COMMANDS,
    *notebook.COMMANDS,
    *counters.COMMANDS,
    *maps.COMMANDS,
    *absences.COMMANDS,
    *help.COMMANDS,
    *sheets.SHEET_COMMANDS,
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
