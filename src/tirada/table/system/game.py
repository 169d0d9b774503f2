"""What a game gives the table. A new game subclasses this and registers itself."""

from typing import Any, ClassVar, cast

from tirada.language import Refusal
from tirada.table.drafting.command import Command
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
    commands: ClassVar[tuple[Command, ...]]
    rolls: ClassVar[RollRules | None] = None
    sheets: ClassVar[Sheets | None] = None
    combat: ClassVar[Combat | None] = None
    effects: ClassVar[EffectRules | None] = None
    growth: ClassVar[GrowthRules | None] = None
    gear: ClassVar[tuple[GearKind[Any], ...]] = ()

    def blank_sheet(self, character: Character) -> Record | None:
        return self.sheets.blank(character) if self.sheets else None


def game_of(table: State | Lookup) -> Game:
    """A state cannot name the whole game, whose rules are written in terms of states."""
    return cast("Game", table.game)


def roll_rules_of(view: Lookup) -> RollRules:
    if (rules := game_of(view).rolls) is None:
        raise Refusal("game.no_tests")
    return rules


def sheets_of(view: Lookup) -> Sheets:
    if (sheets := game_of(view).sheets) is None:
        raise Refusal("game.no_sheets")
    return sheets


def gear_kind(view: Lookup, key: str) -> GearKind[Any]:
    return next(each for each in game_of(view).gear if each.key == key)


def combat_of(view: Lookup) -> Combat:
    if (combat := game_of(view).combat) is None:
        raise Refusal("game.no_combat")
    return combat


def effect_rules_of(view: Lookup) -> EffectRules:
    if (effects := game_of(view).effects) is None:
        raise Refusal("game.no_sheets")
    return effects


def growth_rules_of(view: Lookup) -> GrowthRules:
    if (growth := game_of(view).growth) is None:
        raise Refusal("game.no_sheets")
    return growth
