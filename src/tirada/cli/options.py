"""What the commands share: their options, and how they read and print."""

import codecs
import json
import locale
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from platformdirs import user_data_path

from tirada.language import Language, Phrase, Refusal, say

LARGEST_FILE = 5 * 1024 * 1024

_chosen: list[Language] = []


def language() -> Language:
    """The one that `--lang` gave or, failing that, the locale's."""
    if _chosen:
        return _chosen[-1]
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    is_spanish = re.match(r"(es|spanish)(?![a-z])", name.lower())
    return Language.SPANISH if is_spanish else Language.ENGLISH


def preselect_language(arguments: list[str]) -> None:
    """Find `--lang` before the arguments are parsed, since help and refusals need it first."""
    given = re.findall(r"(?:^|\0)--lang[\0=](es|en)(?=\0|$)", "\0".join(arguments))
    _chosen[:] = map(Language, given)


Lang = Annotated[Language | None, typer.Option("--lang")]
Json = Annotated[bool, typer.Option("--json")]
GameName = Annotated[str, typer.Option("--game")]
Data = Annotated[Path | None, typer.Option("--data", metavar="DIR", envvar="TIRADA_DATA")]
DatabaseUrl = Annotated[
    str | None, typer.Option("--database", metavar="URL", envvar="TIRADA_DATABASE")
]


def data_folder(data: Path | None) -> Path:
    return data or user_data_path("tirada", appauthor=False)


def announce(news: Phrase) -> None:
    print(say(news, language()), flush=True)


def print_json(value: Any) -> None:
    # Escaped where the terminal's encoding would lose letters.
    print(json.dumps(value, ensure_ascii=codecs.lookup(sys.stdout.encoding).name != "utf-8"))


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Refusal("cli.unreadable", path=str(path), reason=error.strerror or "") from None
    if len(data) > LARGEST_FILE:
        raise Refusal("cli.too_large", path=str(path), limit=LARGEST_FILE >> 20)
    return data
