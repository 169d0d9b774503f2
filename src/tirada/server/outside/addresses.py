"""The one guard for an address that a member gives the server to call."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_LONGEST_URL = 2000
_MOST_ADDRESSES = 4
_NAT64 = ip_network("64:ff9b::/96")


def public_addresses(url: str, loopback_too: bool = False) -> list[str]:
    """Those to connect to, since a second look-up could give others. None if any is private.

    Raises `OSError` when the name cannot be looked up, which may pass.
    """
    if len(url) > _LONGEST_URL or not (url.isascii() and url.isprintable()):
        return []
    try:
        parts = urlsplit(url)
        if parts.scheme not in (("https", "http") if loopback_too else ("https",)):
            return []
        if not parts.hostname or "@" in parts.netloc:
            return []
        found = socket.getaddrinfo(parts.hostname, parts.port, type=socket.SOCK_STREAM)
        addresses = list(dict.fromkeys(ip_address(each[4][0]) for each in found))
    except ValueError:
        return []
    real = list(map(_unwrapped, addresses))
    is_public = parts.scheme == "https" and all(it.is_global and not it.is_multicast for it in real)
    is_own = loopback_too and all(each.is_loopback for each in real)
    return [str(each) for each in addresses[:_MOST_ADDRESSES]] if is_public or is_own else []


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address may carry a private IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
