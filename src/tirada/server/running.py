"""Starting the server: check what the operator asked for, get the database ready, and listen."""

import errno
import logging.config
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import uvicorn
from sqlalchemy import URL

from tirada.language import Language, Phrase, Refusal, phrase
from tirada.server.accounts.logins import owner_token
from tirada.server.common import paths
from tirada.server.common.options import ENVIRONMENT_VARIABLE, Options
from tirada.server.tables import demo
from tirada.store.db import engines, folders, locks
from tirada.store.maintenance import upgrades

PATIENCE_SECONDS = 30
LONGEST_FRAME = 1024 * 1024
_EVERY_ADDRESS = ("0.0.0.0", "::")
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
    proxies: Sequence[str],
    push_to_loopback: bool,
    demo_language: Language | None,
    announce: Callable[[Phrase], None],
) -> None:
    """Returns when the server has been stopped."""
    if workers > 1 and engines.sqlite_file(database):
        raise Refusal("serve.workers_need_postgres", workers=workers)
    public_url = public_url and _origin_of(public_url)
    trusted = ["127.0.0.1", "::1", *map(_checked_proxy, proxies)]
    listener = listen(host, port)
    port = listener.getsockname()[1]
    logging.config.dictConfig(_LOGGING)
    folders.create_folder(folder)
    with listener, locks.serving(database):
        upgrades.upgrade(database, folder)
        for line in _greeting(database, public_url or _own_url(host, port), demo_language):
            announce(line)
        if host in _EVERY_ADDRESS and not public_url:
            announce(phrase("serve.every_address"))
        secret_url = database.render_as_string(hide_password=False)
        options = Options(secret_url, str(folder.absolute()), public_url, push_to_loopback)
        os.environ[ENVIRONMENT_VARIABLE] = msgspec.json.encode(options).decode()
        # After a clean shutdown uvicorn raises the signal again, which would look like a crash.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        uvicorn.run(
            "tirada.server.app:app_for_worker",
            factory=True,
            **_handed_over(listener, host),
            workers=workers,
            forwarded_allow_ips=trusted,
            **UVICORN_SETTINGS,
        )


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


def _own_url(host: str, port: int) -> str:
    if host in _EVERY_ADDRESS:
        return f"http://localhost:{port}"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _origin_of(public_url: str) -> str:
    """As a browser spells it in the Origin header."""
    try:
        url = urlsplit(public_url.lower())
        default_port = url.port == {"http": 80, "https": 443}[url.scheme]
        host = (url.hostname or "").encode("idna").decode()
    except (ValueError, KeyError):
        raise Refusal("serve.bad_public_url") from None
    if not host or url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
        raise Refusal("serve.bad_public_url")
    port = "" if default_port or url.port is None else f":{url.port}"
    return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port}"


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


def listen(host: str, port: int) -> socket.socket:
    """On that port, or for 0 any free one. Connections inherit its options."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal("serve.port_taken", port=port) from error
        cause = str(error).partition(" (while")[0]
        raise Refusal("serve.cannot_listen", host=host, port=port, cause=cause) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Closing a socket first sends what it still holds, which a stalled client never takes.
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # Linux alone has it
        listener.setsockopt(socket.IPPROTO_TCP, option, PATIENCE_SECONDS * 1000)
    return listener
