"""The `tirada` command. Only `serve` and the admin commands load the server or the database."""

import io
import sys

import typer

from tirada.cli import admin, dice, play, serve
from tirada.cli.options import language
from tirada.language import Refusal

app = typer.Typer(
    help="A table for playing role-playing games in writing.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
# A roll may start with a minus sign, or hold one between spaces.
_ROLLS = {"ignore_unknown_options": True}

app.command()(serve.serve)
app.command(context_settings=_ROLLS)(dice.roll)
app.command(context_settings=_ROLLS)(dice.odds)
app.command()(play.play)
app.command()(play.forecast)
app.command()(admin.reset_password)
app.command()(admin.backup)
app.command()(admin.restore)
app.command()(admin.move)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except Refusal as refusal:
        print(refusal.message(language()), file=sys.stderr)
        sys.exit(2)
