"""CthulhuTech, and its Framewerk system."""

from pathlib import Path

from tirada.games.cthulhutech.combat import FramewerkCombat
from tirada.games.cthulhutech.effects import FramewerkEffects
from tirada.games.cthulhutech.gear import GEAR
from tirada.games.cthulhutech.growth import FramewerkGrowth
from tirada.games.cthulhutech.play import armour, drama, equipment, forms, ordeals, repairs
from tirada.games.cthulhutech.play.framewerk import Framewerk
from tirada.games.cthulhutech.sheets import FramewerkSheets
from tirada.table.commands.characters.harm import point_commands
from tirada.table.commands.characters.library import with_library
from tirada.table.commands.shared import EVERY_GAME, WITH_EVERY_PART
from tirada.table.model.rule_book import RuleBook
from tirada.table.system.game import Game


class CthulhuTech(Game):
    id = "cthulhutech"
    rule_book = RuleBook("ct", Path(__file__).with_name("tables.toml"))
    commands = (
        *EVERY_GAME,
        *WITH_EVERY_PART,
        *point_commands("ct"),
        *drama.COMMANDS,
        with_library(equipment.weapon),
        with_library(armour.armour),
        *equipment.COMMANDS,
        repairs.repair,
        forms.form,
        *ordeals.COMMANDS,
    )
    rolls = Framewerk()
    sheets = FramewerkSheets()
    effects = FramewerkEffects()
    gear = GEAR
    growth = FramewerkGrowth()
    combat = FramewerkCombat()
