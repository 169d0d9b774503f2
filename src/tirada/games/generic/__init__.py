"""Any other game: plain dice, the floor and turns, with no sheets."""

from pathlib import Path

from tirada.table.commands.shared import EVERY_GAME
from tirada.table.model.rule_book import RuleBook
from tirada.table.system.game import Game


class Generic(Game):
    id = "generic"
    rule_book = RuleBook("generic", Path(__file__).with_name("tables.toml"))
    commands = EVERY_GAME
