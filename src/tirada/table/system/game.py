"""What a game gives the table. A new game subclasses this and registers itself."""

from typing import Any, cast

from tirada.language import Label, Refusal
from tirada.table.drafting.command import Command
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.model.ruleset import Ruleset
from tirada.table.model.state import State
from tirada.table.model.values import Record
from tirada.table.system.combat import Combat
from tirada.table.system.effects import EffectRules
from tirada.table.system.gear import GearKind
from tirada.table.system.growth import GrowthRules
from tirada.table.system.rolls import RollRules
from tirada.table.system.sheets import Sheets


class Game(Ruleset):
    """Every game has sheets, and powers and conditions on them. The other parts are optional."""

    commands: tuple[Command, ...]
    sheets: Sheets
    effects: EffectRules
    rolls: RollRules | None = None
    combat: Combat | None = None
    growth: GrowthRules | None = None
    gear: tuple[GearKind[Any], ...] = ()

    def at(self, table: State | Lookup) -> "Game":
        """As that table plays it, for a game whose rules are in the table's own log."""
        return self

    def blank_sheet(self, character: Character) -> Record:
        return self.sheets.blank(character)

    def has_command(self, key: str) -> bool:
        return any(each.key == key for each in self.commands)

    def turn_forms(self, view: View) -> Blocks:
        """The GM's, where there is no `combat` to set an order."""
        return ()


def game_of(table: State | Lookup) -> Game:
    """A state cannot name the whole game, whose rules are written in terms of states."""
    return cast("Game", table.game).at(table)


def roll_rules_of(view: Lookup) -> RollRules:
    if (rules := game_of(view).rolls) is None:
        raise Refusal("game.no_tests")
    return rules


def sheets_of(view: Lookup) -> Sheets:
    return game_of(view).sheets


def gear_kind(view: Lookup, key: str) -> GearKind[Any]:
    return next(each for each in game_of(view).gear if each.key == key)


def combat_of(view: Lookup) -> Combat:
    if (combat := game_of(view).combat) is None:
        raise Refusal("game.no_combat")
    return combat


def effect_rules_of(view: Lookup) -> EffectRules:
    return game_of(view).effects


def growth_rules_of(view: Lookup) -> GrowthRules:
    if (growth := game_of(view).growth) is None:
        raise Refusal("game.no_growth")
    return growth


def grades(view: View) -> list[tuple[Label, int]]:
    rules = game_of(view).rolls
    return list(rules.grades(view).values()) if rules else []
