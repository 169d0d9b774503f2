"""Signing, encrypting and posting one notice. The extra's libraries load on first use.

An endpoint is an address that a member gave us, so only public HTTPS hosts are ever called.
"""

import logging
import socket
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from ipaddress import ip_address
from urllib.parse import urlsplit

from tirada.language import Refusal
from tirada.server.common.options import Options
from tirada.store.people.subscriptions import Subscription

_LONGEST_ENDPOINT = 2000
_KEPT_SECONDS = 3 * 24 * 3600
_TIMEOUT_SECONDS = 10

logger = logging.getLogger("tirada.server")


def new_private_key() -> str:
    from cryptography.hazmat.primitives.asymmetric import ec

    number = ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value
    return _encoded(number.to_bytes(32))


def public_key_of(private_key: str) -> str:
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = ec.derive_private_key(int.from_bytes(_decoded(private_key)), ec.SECP256R1())
    return _encoded(key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def check(subscription: Subscription, to_loopback: bool) -> None:
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(subscription.p256dh))
        if len(_decoded(subscription.auth)) != 16:
            raise ValueError("the secret is not 16 bytes long")
    except ValueError as error:
        raise Refusal("push.bad_keys") from error
    if _address_to_call(subscription.endpoint, to_loopback) is None:
        raise Refusal("push.bad_endpoint")


def deliver(
    subscription: Subscription, payload: bytes, private_key: str, options: Options
) -> int | None:
    """The push service's status, or None when it could not be called."""
    import urllib3
    from py_vapid import Vapid
    from pywebpush import WebPusher

    address = _address_to_call(subscription.endpoint, options.push_to_loopback)
    if address is None:
        logger.warning("A push service has no public address")
        return None
    url = urlsplit(subscription.endpoint)
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    body = WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(payload)["body"]
    signer = Vapid.from_string(private_key)
    signer.conf["no-strict"] = True
    claims = {
        "aud": f"{url.scheme}://{url.netloc}",
        "sub": options.public_url or "mailto:tirada@localhost",
        "exp": int(time.time()) + 3600,
    }
    headers = {"Host": url.netloc, "Content-Encoding": "aes128gcm", "TTL": str(_KEPT_SECONDS)}
    # By the address that was checked, since a second look-up could give another.
    pool = (
        urllib3.HTTPSConnectionPool(address, url.port or 443, server_hostname=url.hostname)
        if url.scheme == "https"
        else urllib3.HTTPConnectionPool(address, url.port or 80)
    )
    try:
        with pool:
            response = pool.urlopen(
                "POST",
                url._replace(scheme="", netloc="").geturl() or "/",
                body,
                headers | signer.sign(claims),
                retries=False,
                redirect=False,
                timeout=_TIMEOUT_SECONDS,
                preload_content=False,
            )
            response.close()
    except urllib3.exceptions.HTTPError as error:
        # Its message would hold the endpoint, which is a secret.
        logger.warning("A push service could not be called: %s", type(error).__name__)
        return None
    return response.status


def _address_to_call(endpoint: str, to_loopback: bool) -> str | None:
    if len(endpoint) > _LONGEST_ENDPOINT or not (endpoint.isascii() and endpoint.isprintable()):
        return None
    try:
        url = urlsplit(endpoint)
        if url.scheme not in (("https", "http") if to_loopback else ("https",)):
            return None
        if not url.hostname or "@" in url.netloc:
            return None
        found = socket.getaddrinfo(url.hostname, url.port, type=socket.SOCK_STREAM)
        addresses = [ip_address(it[4][0]) for it in found]
    except (ValueError, OSError):
        return None
    addresses = [getattr(it, "ipv4_mapped", None) or it for it in addresses]
    public = url.scheme == "https" and all(it.is_global and not it.is_multicast for it in addresses)
    loopback = to_loopback and all(it.is_loopback for it in addresses)
    return str(addresses[0]) if public or loopback else None


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
