"""From where a link can be opened, as far as its address tells."""

from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

_AT_HOME = ".local", ".lan", ".home", ".internal", ".home.arpa"


def reach_of(link: str) -> Literal["computer", "network", "anywhere"]:
    host = (urlsplit(link).hostname or "").removesuffix(".")
    try:
        address = ip_address(host)
    except ValueError:
        if f".{host}".endswith(".localhost"):
            return "computer"
        return "network" if "." not in host or host.endswith(_AT_HOME) else "anywhere"
    if address.is_loopback or address.is_unspecified:
        return "computer"
    return "anywhere" if address.is_global else "network"
