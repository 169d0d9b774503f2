"""The `tirada` command. Only `serve` and the admin commands load the server or the database."""

import io
import sys

import typer

from tirada.cli import admin, dice, games, log, play, serve, sheet
from tirada.cli.manual import word_help
from tirada.cli.options import language, preselect_language
from tirada.language import Refusal

app = typer.Typer(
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
app.command()(sheet.sheet)
app.command()(log.log)
app.command()(games.games)
app.command()(admin.reset_password)
app.command()(admin.backup)
app.command()(admin.restore)
app.command()(admin.move)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    command, arguments = typer.main.get_command(app), sys.argv[1:]
    preselect_language(arguments)
    if not arguments or "--help" in arguments:
        word_help(command, language())
    try:
        command(prog_name="tirada")
    except Refusal as refusal:
        print(refusal.message(language()), file=sys.stderr)
        sys.exit(2)
