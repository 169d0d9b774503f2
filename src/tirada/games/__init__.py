"""The games that Tirada knows: two in Python, plain dice, and those of the bundled files."""

from tirada.games.cthulhutech import CthulhuTech
from tirada.games.defined import BUNDLED, DefinedGame
from tirada.games.werewolf import Werewolf
from tirada.language import Refusal
from tirada.table.system.game import Game

WITH_A_DEMO: tuple[Game, ...] = CthulhuTech(), Werewolf(), DefinedGame.of("")
GAMES = {game.id: game for game in (*WITH_A_DEMO, *map(DefinedGame.bundled, BUNDLED))}


def game_named(name: str) -> Game:
    if name.lower() not in GAMES:
        raise Refusal("game.unknown", name=name, known=tuple(GAMES))
    return GAMES[name.lower()]
