"""`tirada serve`, and the options by which any command finds a server's data."""

from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from tirada.cli.options import Lang, language
from tirada.language import Phrase, say

Data = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        envvar="TIRADA_DATA",
    ),
]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        "--database",
        metavar="URL",
        envvar="TIRADA_DATABASE",
    ),
]


def data_folder(data: Path | None) -> Path:
    return data or user_data_path("tirada", appauthor=False)


def announce(news: Phrase) -> None:
    print(say(news, language()), flush=True)


def serve(
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8000,
    data: Data = None,
    database: DatabaseUrl = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1)] = 1,
    public_url: Annotated[str | None, typer.Option(metavar="URL")] = None,
    proxy: Annotated[
        list[str] | None,
        typer.Option(metavar="ADDRESS"),
    ] = None,
    push_to_loopback: Annotated[bool, typer.Option("--push-to-loopback")] = False,
    demo: Annotated[bool, typer.Option("--demo")] = False,
    lang: Lang = None,
) -> None:
    """Run the server."""
    from tirada.server import running
    from tirada.store.engines import database_url

    folder = data_folder(data)
    running.serve(
        host=host,
        port=port,
        folder=folder,
        database=database_url(database, folder),
        workers=workers,
        public_url=public_url,
        proxies=proxy or (),
        push_to_loopback=push_to_loopback,
        demo_language=language() if demo else None,
        announce=announce,
    )
