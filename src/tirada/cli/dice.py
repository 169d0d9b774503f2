"""`tirada roll` and `tirada odds`."""

import sys
from typing import Annotated

import typer

from tirada import library
from tirada.cli.options import GameName, Json, Lang, language, print_json
from tirada.render.data import odds_json, roll_json
from tirada.render.text import blocks_text
from tirada.table.engine.transcript import read_faces
from tirada.table.model.layout import Throw
from tirada.table.rolls import odds_layout

RollText = Annotated[list[str], typer.Argument(metavar="ROLL")]


def roll(
    text: RollText,
    game: GameName = "generic",
    dice: str | None = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    """Make a roll."""
    for rolled in library.throw(" ".join(text), game, None if dice is None else read_faces(dice)):
        if as_json:
            print_json(roll_json(rolled))
        else:
            print(blocks_text([Throw(rolled)], language()))


def odds(
    text: RollText, game: GameName = "generic", as_json: Json = False, lang: Lang = None
) -> None:
    """Show a roll's exact odds."""
    for found in library.foresee(" ".join(text), game):
        if as_json:
            # Exact fractions can be longer than Python's default limit on printing integers.
            sys.set_int_max_str_digits(0)
            print_json(odds_json(library.odds_of(found)))
        else:
            print(blocks_text(odds_layout.layout(found), language()))
