"""`tirada play` and `tirada forecast`: transcripts through the real engine."""

import codecs
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tirada.cli.options import Json, Lang, language, print_json, read_bytes
from tirada.language import Refusal, phrase, say
from tirada.library import FAIR_DICE, game_or_file
from tirada.render.data import roll_json, table_json
from tirada.render.text import blocks_text, post_text
from tirada.table.drafting.draft import Draft
from tirada.table.engine import forecast as forecasting
from tirada.table.engine.transcript import Played, Transcript
from tirada.table.model.records import Member
from tirada.table.model.state import State
from tirada.table.syntax.words import within
from tirada.table.system.game import Game
from tirada.table.turns.waiting import TIMEKEEPER


def play(
    file: Path,
    member: Annotated[str | None, typer.Option("--as", metavar="NAME")] = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    """Play a transcript at a table in memory."""
    transcript = _load(file)
    table = transcript.table
    name = transcript.cast.member(member).name if member is not None else None
    for number, played in transcript.play():
        reader = _reader(table.state, name)
        if as_json:
            _print_line(number, played, reader)
        elif reader:
            _print_text(number, played, reader)
    if as_json:
        reader = _reader(table.state, name)
        print_json(table_json(table.view(reader)) if reader else {"sheets": {}, "tasks": {}})


def forecast(
    file: Path,
    fights: int = forecasting.USUAL_FIGHTS,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    """Forecast the fight in which a transcript ends."""
    within(phrase("forecast.fights"), fights, 1, forecasting.MOST_FIGHTS)
    transcript = _load(file)
    table = transcript.table
    last = None
    for number, last in transcript.play():
        if last.refusal:
            print(_refused(number, last, last.refusal), file=sys.stderr)
    table.dice = FAIR_DICE
    scene = table.view(last.member if last else TIMEKEEPER).scene
    draft = Draft(table.state, TIMEKEEPER, scene, table.sources)
    label, quiet = say(phrase("cli.playing"), language()), not sys.stderr.isatty()
    with typer.progressbar(length=fights, label=label, file=sys.stderr, hidden=quiet) as bar:
        draft.report_progress = lambda done, total: bar.update(1)
        result = forecasting.run(draft, fights)
    if as_json:
        print_json(_forecast_json(result))
    else:
        print(blocks_text(result.layout(), language()))


def _reader(state: State, name: str | None) -> Member | None:
    """Whose eyes the output is for: None while that member is not at the table."""
    if name is None:
        return TIMEKEEPER
    return next((each for each in state.all(Member).values() if each.name == name), None)


def _load(file: Path) -> Transcript:
    data = read_bytes(file)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal("cli.not_utf8", path=str(file), line=line) from None

    def game(name: str) -> Game:
        """A game's file is looked for beside the transcript first."""
        beside = file.parent / name
        return game_or_file(str(beside) if name.endswith(".toml") and beside.is_file() else name)

    return Transcript(text, game, FAIR_DICE)


def _print_line(number: int, played: Played, reader: Member | None) -> None:
    """The reason for a refusal is for its sender alone."""
    told = played.refusal if reader in (TIMEKEEPER, played.member) else None
    print_json(
        {
            "line": number,
            "ok": played.refusal is None,
            "error": told and told.message(language()),
            "rolls": [roll_json(roll) for roll in played.rolls(reader)] if reader else [],
        }
    )


def _print_text(number: int, played: Played, reader: Member) -> None:
    for change in played.seen_by(reader):
        print(post_text(change.post, language(), updated=not change.fresh))
    if reader in (TIMEKEEPER, played.member):
        if played.refusal:
            print(_refused(number, played, played.refusal))
        if reply := blocks_text(played.reply, language()):
            print(reply)


def _refused(number: int, played: Played, refusal: Refusal) -> str:
    text = phrase("cli.refused", line=number, name=played.member.name, reason=refusal.phrase)
    return say(text, language())


def _forecast_json(result: forecasting.Forecast) -> dict[str, Any]:
    def share(count: int) -> dict[str, float]:
        low, high = forecasting.interval(count, result.fights)
        return {"chance": count / result.fights, "low": low, "high": high}

    mean, margin = result.length
    names = [name for side in result.sides.values() for name in side]
    return {
        "fights": result.fights,
        "sides": [
            {"names": side, "wins": share(result.wins[n])} for n, side in result.sides.items()
        ],
        "undecided": share(result.wins[None]),
        "turns": {"mean": mean, "margin": margin},
        "characters": {
            name: {"falls": share(result.falls[name]), "dies": share(result.deaths[name])}
            for name in names
        },
    }
