"""Werewolf: the Apocalypse, and its Storyteller system."""

from pathlib import Path

from tirada.games.werewolf.combat import StorytellerCombat
from tirada.games.werewolf.effects import StorytellerEffects
from tirada.games.werewolf.gear import GEAR
from tirada.games.werewolf.growth import StorytellerGrowth
from tirada.games.werewolf.play import armour, editing, garou, manoeuvres, small_actions, weapons
from tirada.games.werewolf.play.storyteller import Storyteller
from tirada.games.werewolf.play.world import delirium, packs, renown, umbra
from tirada.games.werewolf.sheets import StorytellerSheets
from tirada.table.commands.characters.harm import point_commands
from tirada.table.commands.characters.library import with_library
from tirada.table.commands.shared import EVERY_GAME, WITH_EVERY_PART
from tirada.table.commands.story.scenes import stress
from tirada.table.model.rule_book import RuleBook
from tirada.table.system.game import Game


class Werewolf(Game):
    id = "werewolf"
    rule_book = RuleBook("ww", Path(__file__).with_name("tables.toml"))
    commands = (
        *EVERY_GAME,
        *WITH_EVERY_PART,
        *point_commands("ww"),
        *garou.COMMANDS,
        *small_actions.COMMANDS,
        with_library(weapons.weapon),
        with_library(armour.armour),
        manoeuvres.manoeuvre,
        renown.renown,
        packs.pack,
        umbra.gauntlet,
        umbra.step_sideways,
        delirium.delirium,
        *editing.COMMANDS,
        stress,
    )
    rolls = Storyteller()
    sheets = StorytellerSheets()
    effects = StorytellerEffects()
    gear = GEAR
    growth = StorytellerGrowth()
    combat = StorytellerCombat()
