"""`tirada serve`."""

from pathlib import Path
from typing import Annotated

import typer

from tirada.cli.options import Data, DatabaseUrl, Lang, announce, data_folder, language
from tirada.language import Refusal


def serve(
    context: typer.Context,
    share: Annotated[bool, typer.Option("--share")] = False,
    domain: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8000,
    data: Data = None,
    database: DatabaseUrl = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1)] = 1,
    public_url: Annotated[str | None, typer.Option(metavar="URL")] = None,
    proxy: Annotated[list[str] | None, typer.Option(metavar="ADDRESS")] = None,
    keep_backups: Annotated[int, typer.Option(metavar="N", min=0)] = 7,
    acme_directory: Annotated[str | None, typer.Option(metavar="URL")] = None,
    acme_ca: Annotated[Path | None, typer.Option(metavar="FILE")] = None,
    http_port: Annotated[int, typer.Option(metavar="N", min=1, max=65535)] = 80,
    push_to_loopback: Annotated[bool, typer.Option("--push-to-loopback")] = False,
    demo: Annotated[bool, typer.Option("--demo")] = False,
    lang: Lang = None,
) -> None:
    """Run the server."""
    from tirada.server import running
    from tirada.server.hosting import domains, listening
    from tirada.store.db.engines import database_url

    def is_given(name: str) -> bool:
        source = context.get_parameter_source(name)
        return source is not None and source.name != "DEFAULT"

    own_domain = None
    if domain is not None:
        name, directory = domains.domain_name(domain), acme_directory or domains.LETS_ENCRYPT
        own_domain = domains.Domain(name, directory, acme_ca, http_port)
        host = host if is_given("host") else listening.widest_host()
        port = port if is_given("port") else 443
    elif any(map(is_given, ("acme_directory", "acme_ca", "http_port"))):
        raise Refusal("domain.needed")
    folder = data_folder(data)
    running.serve(
        host=host,
        port=port,
        folder=folder,
        database=database_url(database, folder),
        workers=workers,
        public_url=public_url,
        domain=own_domain,
        share=share,
        keep_backups=keep_backups,
        proxies=proxy or (),
        push_to_loopback=push_to_loopback,
        demo_language=language() if demo else None,
        announce=announce,
    )
