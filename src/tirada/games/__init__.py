"""The games that Tirada knows. A new one is a folder beside these and a line here."""

from tirada.games.cthulhutech import CthulhuTech
from tirada.games.generic import Generic
from tirada.games.werewolf import Werewolf
from tirada.language import Refusal
from tirada.table.system.game import Game

GAMES: dict[str, Game] = {
    game.id: game
    for game in (
        CthulhuTech(),
        Werewolf(),
        Generic(),
    )
}


def game_named(name: str) -> Game:
    if name.lower() not in GAMES:
        raise Refusal("game.unknown", name=name, known=tuple(GAMES))
    return GAMES[name.lower()]
