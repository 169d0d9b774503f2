"""`tirada log`."""

import codecs
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, tzinfo
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Annotated

import typer

from tirada.cli.options import Json, Lang, announce, language
from tirada.formats.logs.clocks import DateOrder, zone_named
from tirada.language import Refusal, phrase, say

if TYPE_CHECKING:
    from tirada.formats.logs.reading import Dated, Survey


def log(
    file: Path,
    timezone: Annotated[str | None, typer.Option("--timezone", metavar="TZ")] = None,
    dates: Annotated[DateOrder | None, typer.Option("--dates", case_sensitive=False)] = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    """Read another program's chat log and show what was understood."""
    from tirada.formats.logs import reading  # its libraries would slow every other command's start

    zone = zone_named(timezone or "UTC")
    with _seekable(file) as data, reading.opened(data) as found:
        survey, messages = found.survey(), found.messages(dates, zone)
        if survey.needs_zone and not timezone:
            print(say(phrase("log_file.taken_as_utc"), language()), file=sys.stderr)
        if as_json:
            _print_json(survey, messages)
        else:
            _print_text(survey, messages, zone)


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """`-` is standard input."""
    try:
        given = sys.stdin.buffer if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise Refusal("cli.unreadable", path=str(path), reason=error.strerror or "") from None
    with given:
        if given.seekable():
            yield given
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(given, copy)
            yield copy


def _print_json(survey: "Survey", messages: Iterator["Dated"]) -> None:
    """One object, written a message at a time."""
    encode = json.JSONEncoder(
        ensure_ascii=codecs.lookup(sys.stdout.encoding).name != "utf-8"
    ).encode
    about = {
        "format": survey.format,
        "not_understood": [
            {"text": text, "reason": say(why, language())} for text, why in survey.omissions
        ],
        "not_understood_count": survey.omitted,
        "skipped": survey.skipped,
    }
    print(encode(about).removesuffix("}"), end=', "messages": [')
    for count, (_, chat, at, it) in enumerate(messages):
        shown = {"at": at, "author": it.author, "text": it.text, "secret": it.secret}
        print(", " * bool(count) + encode(shown | {"chat": survey.chats[chat].title}), end="")
    print("]}")


def _print_text(survey: "Survey", messages: Iterator["Dated"], zone: tzinfo) -> None:
    latest, mark = None, f" ({say(phrase('plain.secret'), language())})"
    for _, chat, at, it in messages:
        if chat != latest and (title := survey.chats[chat].title):
            print(f"# {title}")
        latest, text = chat, it.text.replace("\n", "\n  ")
        when = datetime.fromtimestamp(at / 1000, zone)
        print(f"{when:%Y-%m-%d %H:%M} {it.author}{mark * it.secret}: {text}")
    print()
    announce(survey.summary)
    if survey.has_unmarked_secrets:
        announce(phrase("log_file.unmarked"))
    if survey.omitted:
        announce(phrase("log_file.omitted", count=survey.omitted))
    for text, why in survey.omissions:
        print(f"  {text} — {say(why, language())}")
