"""`tirada serve`."""

from typing import Annotated

import typer

from tirada.cli.options import Data, DatabaseUrl, Lang, announce, data_folder, language


def serve(
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8000,
    data: Data = None,
    database: DatabaseUrl = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1)] = 1,
    public_url: Annotated[str | None, typer.Option(metavar="URL")] = None,
    proxy: Annotated[list[str] | None, typer.Option(metavar="ADDRESS")] = None,
    push_to_loopback: Annotated[bool, typer.Option("--push-to-loopback")] = False,
    demo: Annotated[bool, typer.Option("--demo")] = False,
    lang: Lang = None,
) -> None:
    """Run the server."""
    from tirada.server import running
    from tirada.store.db.engines import database_url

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
