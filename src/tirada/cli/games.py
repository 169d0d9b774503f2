"""`tirada games`: the games that come with Tirada, or the check of a game's file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tirada.cli.options import Json, Lang, language, print_json, read_bytes
from tirada.games import GAMES
from tirada.games.defined import DefinedGame
from tirada.games.defined.file.source import text_of
from tirada.language import Refusal, phrase, say


def games(
    file: Annotated[Path | None, typer.Argument()] = None, as_json: Json = False, lang: Lang = None
) -> None:
    """List the games, or check a game's file."""
    if file is not None:
        _check(file, as_json)
    elif as_json:
        print_json([{"key": key, "name": say(it.name, language())} for key, it in GAMES.items()])
    else:
        for key, game in GAMES.items():
            print(f"{key:<12} {say(game.name, language())}")


def _check(file: Path, as_json: bool) -> None:
    text = text_of(read_bytes(file))
    if not text.strip():
        raise Refusal("cli.empty_game")
    game = DefinedGame.of(text).definition
    parts: dict[str, Any] = {it: list(getattr(game, it)) for it in ("traits", "tracks", "rolls")}
    if as_json:
        print_json({"name": say(game.name, language()), **parts})
    else:
        counts = {key: len(each) for key, each in parts.items()}
        print(say(phrase("cli.game_is_fine", name=game.name, **counts), language()))
