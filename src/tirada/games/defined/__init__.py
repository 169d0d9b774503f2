"""The one game that is read from a file. With an empty one, it is plain dice and free sheets."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from tirada.games.defined import initiative, rerolls
from tirada.games.defined.effects import DefinedEffects
from tirada.games.defined.file.definition import GameFile
from tirada.games.defined.file.reading import read
from tirada.games.defined.rolls import DefinedRolls
from tirada.games.defined.sheets import DefinedSheets
from tirada.language import Label
from tirada.table.commands.characters import harm
from tirada.table.commands.rolls import tasks
from tirada.table.commands.shared import EVERY_GAME
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import TABLE
from tirada.table.model.rule_book import RuleBook
from tirada.table.model.state import State
from tirada.table.model.values import Record
from tirada.table.system.game import Game

GENERIC = "generic"
BUNDLED = ("d20", "percentile", "fate", "pbta", "blades", "werewolf5")
_HERE = Path(__file__).parent
_POINT_COMMANDS = harm.point_commands("defined")


class DefinedGame(Game):
    """Its id is the game that its table was opened as. Its rules are those of its text."""

    rule_book = RuleBook("generic", _HERE / "tables.toml")

    def __init__(self, id: str, text: str) -> None:
        self.id, self.text = id, text
        self.definition = game = read(text)
        self.sheets = DefinedSheets(game)
        self.effects = effects = DefinedEffects(game)
        self.rolls = DefinedRolls(game, effects) if game.rolls else None
        self.commands = (
            *EVERY_GAME,
            *(tasks.COMMANDS if game.rolls else ()),
            *(_POINT_COMMANDS if game.tracks else ()),
            *((harm.damage, harm.heal) if effects.harms else ()),
            *([rerolls.reroll] if any(each.rerolls for each in game.rolls.values()) else []),
            *([initiative.initiative] if game.initiative else []),
        )

    @staticmethod
    def of(text: str, id: str = GENERIC) -> "DefinedGame":
        return _game(id, text)

    @staticmethod
    def bundled(id: str) -> "DefinedGame":
        return _game(id, (_HERE / "bundled" / f"{id}.toml").read_text("utf-8"))

    @property
    def name(self) -> Label:
        return self.definition.name or super().name

    def at(self, table: State | Lookup) -> Game:
        file = table.get(GameFile, TABLE)
        return _game(self.id, file.text) if file else self

    def opening_records(self) -> tuple[Record, ...]:
        return (GameFile(TABLE, self.text),) if self.text else ()

    def turn_forms(self, view: View) -> Blocks:
        return (initiative.form(view),) if self.definition.initiative else ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DefinedGame) and (self.id, self.text) == (other.id, other.text)

    def __hash__(self) -> int:
        return hash((self.id, self.text))

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[str, str]]:
        return _game, (self.id, self.text)


@lru_cache(maxsize=64)
def _game(id: str, text: str) -> DefinedGame:
    return DefinedGame(id, text)
