"""What every command shares: the language, JSON output, and reading a file."""

import codecs
import json
import locale
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tirada.language import Language, Refusal

LARGEST_FILE = 5 * 1024 * 1024

_chosen: list[Language] = []


def language() -> Language:
    """The one that `--lang` gave or, failing that, the locale's."""
    if _chosen:
        return _chosen[-1]
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    return Language.SPANISH if name.lower().startswith(("es", "spanish")) else Language.ENGLISH


def preselect_language(arguments: list[str]) -> None:
    """Find `--lang` before the arguments are parsed, since help and refusals need it first."""
    given = re.findall(r"(?:^|\0)--lang[\0=](es|en)(?=\0|$)", "\0".join(arguments))
    _chosen[:] = map(Language, given)


Lang = Annotated[Language | None, typer.Option("--lang")]
Json = Annotated[bool, typer.Option("--json")]
GameName = Annotated[str, typer.Option("--game")]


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
