"""The server's ports, and its address as others spell it."""

import errno
import socket
import sys
from urllib.parse import urlsplit

from tirada.language import Refusal

PATIENCE_SECONDS = 30
EVERY_ADDRESS = "0.0.0.0", "::"


def listen(host: str, port: int, flag: str = "--port", *, both: bool = False) -> socket.socket:
    """On that port, or for 0 any free one. Connections inherit its options.

    With `both`, "::" takes IPv4 too.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, dualstack_ipv6=both and host == "::"
        )
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            key = "serve.web_port_taken" if port in (80, 443) else "serve.port_taken"
            raise Refusal(key, port=port, flag=flag) from error
        if isinstance(error, PermissionError) and port < 1024:
            raise Refusal("serve.port_forbidden", port=port) from error
        cause = str(error).partition(" (while")[0]
        raise Refusal("serve.cannot_listen", host=host, port=port, cause=cause) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Closing a socket first sends what it still holds, which a stalled client never takes.
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # Linux alone has it
        listener.setsockopt(socket.IPPROTO_TCP, option, PATIENCE_SECONDS * 1000)
    return listener


def widest_host() -> str:
    """A name may lead here by either kind of address. On Windows, uvicorn binds only one."""
    return "::" if socket.has_dualstack_ipv6() and sys.platform != "win32" else "0.0.0.0"


def own_url(host: str, port: int) -> str:
    if host in EVERY_ADDRESS:
        return f"http://localhost:{port}"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def origin_of(public_url: str) -> str:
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
