"""Starting the server: check what the operator asked for, get the database ready, and listen."""

import logging.config
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from sqlalchemy import URL

from tirada.language import Language, Phrase, Refusal, phrase
from tirada.server.accounts.logins import owner_token
from tirada.server.common import paths
from tirada.server.common.options import Options
from tirada.server.hosting import daily_backups, tunnel
from tirada.server.hosting.domains import Domain
from tirada.server.hosting.listening import EVERY_ADDRESS, listen, origin_of, own_url
from tirada.server.tables import demo
from tirada.store.db import engines, folders, locks
from tirada.store.maintenance import upgrades

LONGEST_FRAME = 1024 * 1024
_ONLY_HTTPS = "Strict-Transport-Security", "max-age=31536000"
_LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"tirada": {"level": "INFO"}},
}
UVICORN_SETTINGS: dict[str, Any] = {
    "ws": "websockets-sansio",
    "ws_max_size": LONGEST_FRAME,
    "ws_per_message_deflate": False,
    "timeout_keep_alive": 30,
    "timeout_graceful_shutdown": 3,
    "server_header": False,
    "access_log": False,
    "log_config": _LOGGING,
}


def serve(
    *,
    host: str,
    port: int,
    folder: Path,
    database: URL,
    workers: int,
    public_url: str | None,
    domain: Domain | None,
    share: bool,
    keep_backups: int,
    proxies: Sequence[str],
    push_to_loopback: bool,
    demo_language: Language | None,
    announce: Callable[[Phrase], None],
) -> None:
    """Returns when the server has been stopped."""
    if workers > 1 and engines.sqlite_file(database):
        raise Refusal("serve.workers_need_postgres", workers=workers)
    if share and (domain or public_url):
        raise Refusal("share.has_address")
    if share:
        tunnel.program()
    public_url = public_url and origin_of(public_url)
    if domain and public_url and not f"{public_url}:".startswith(f"https://{domain.name}:"):
        raise Refusal("domain.other_url", name=domain.name)
    trusted = ["127.0.0.1", "::1", *map(_checked_proxy, proxies)]
    # It also keeps the signal that uvicorn raises again, once stopped, from looking like a crash.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as running:
        listener = running.enter_context(listen(host, port, both=domain is not None))
        port = listener.getsockname()[1]
        local_url = own_url(host, port)
        logging.config.dictConfig(_LOGGING)
        folders.create_folder(folder)
        running.enter_context(locks.serving(database))
        upgrades.upgrade(database, folder)
        https: dict[str, Any] = {}
        if domain:
            public_url = public_url or origin_of(f"https://{domain.name}:{port}")
            https = running.enter_context(_https(domain, host, public_url, folder, announce))
        tunnel_file = None
        if share:
            tunnel_file = str(running.enter_context(tunnel.opened(local_url, folder, announce)))
        secret_url = database.render_as_string(hide_password=False)
        options = Options(
            secret_url, str(folder.absolute()), public_url, push_to_loopback, tunnel_file
        )
        for line in _greeting(database, options.public_url or local_url, demo_language):
            announce(line)
        if share:
            announce(phrase("share.about", url=local_url))
        elif host in EVERY_ADDRESS and not public_url:
            announce(phrase("serve.every_address"))
        running.enter_context(daily_backups.taken(options, keep_backups))
        os.environ.update(options.as_environment())
        uvicorn.run(
            "tirada.bridges.running:app_for_worker",
            factory=True,
            **_handed_over(listener, host),
            workers=workers,
            forwarded_allow_ips=trusted,
            **https,
            **UVICORN_SETTINGS,
        )


@contextmanager
def _https(
    domain: Domain, host: str, public_url: str, folder: Path, announce: Callable[[Phrase], None]
) -> Iterator[dict[str, Any]]:
    """Gives uvicorn's settings."""
    from tirada.server.hosting import certificates  # other servers are spared its libraries

    certificate = certificates.Certificate(domain, folder, announce)
    with certificate.kept(host, public_url):
        yield {
            "ssl_context_factory": partial(certificates.following, certificate.file),
            # It binds every port of the name, so it is only for a server that has the main one.
            "headers": [] if urlsplit(public_url).port else [_ONLY_HTTPS],
        }


def _greeting(database: URL, base: str, demo_language: Language | None) -> list[Phrase]:
    lines = [
        phrase("serve.ready", url=base),
        phrase("serve.data", database=engines.describe(database)),
    ]
    with engines.opened(database) as engine, engines.writing(engine) as connection:
        if token := owner_token(connection):
            lines.append(phrase("serve.owner_link", url=base + paths.owner_link(token)))
        if demo_language:
            demo.open_tables(connection, demo_language)
            lines += demo.links(connection, base)
    return lines


def _checked_proxy(proxy: str) -> str:
    try:
        ip_network(proxy)
    except ValueError:
        raise Refusal("serve.bad_proxy", proxy=proxy) from None
    return proxy


def _handed_over(listener: socket.socket, host: str) -> dict[str, Any]:
    if sys.platform != "win32":
        return {"fd": listener.fileno()}
    with listener:  # uvicorn takes no descriptor there, so it binds the port again
        return {"host": host, "port": listener.getsockname()[1]}
