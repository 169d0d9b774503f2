"""Signing, encrypting and posting one notice. The extra's libraries load on first use."""

import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tirada.language import Refusal, phrase
from tirada.server.outside.addresses import public_addresses
from tirada.server.outside.delivery import Gone, TryLater, Undelivered
from tirada.store.people.subscriptions import Subscription

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

_KEPT_SECONDS = 3 * 24 * 3600
_TIMEOUT_SECONDS = 10
_TOKEN_SECONDS = 6 * 3600  # Apple asks for no more than one an hour, valid for a day at most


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
    try:
        addresses = public_addresses(subscription.endpoint, to_loopback)
    except OSError:
        addresses = []
    if not addresses:
        raise Refusal("push.bad_endpoint")


def deliver(
    subscription: Subscription, payload: bytes, private_key: str, subject: str, to_loopback: bool
) -> None:
    from pywebpush import WebPusher
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    url = urlsplit(subscription.endpoint)
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    body = WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(payload)["body"]
    period = int(time.time()) // _TOKEN_SECONDS
    headers = {
        **_signed(private_key, f"{url.scheme}://{url.netloc}", subject, period),
        "Host": url.netloc,
        "Content-Encoding": "aes128gcm",
        "TTL": str(_KEPT_SECONDS),
    }
    response = _post(subscription.endpoint, body, headers, to_loopback)
    cause = phrase("notices.cause.status", status=response.status)
    if response.status in (404, 410):
        raise Gone(cause)
    if response.status in (408, 429) or response.status >= 500:
        try:
            seconds = Retry().get_retry_after(response) or 0
        except InvalidHeader:
            seconds = 0
        raise TryLater(cause, seconds)
    if response.status >= 300:
        raise Undelivered(cause)


@lru_cache(maxsize=256)
def _signed(private_key: str, audience: str, subject: str, period: int) -> dict[str, str]:
    from py_vapid import Vapid

    signer = Vapid.from_string(private_key)
    signer.conf["no-strict"] = True
    claims = {"aud": audience, "sub": subject, "exp": (period + 2) * _TOKEN_SECONDS}
    headers: dict[str, str] = signer.sign(claims)
    return headers


def _post(
    endpoint: str, body: bytes, headers: dict[str, str], to_loopback: bool
) -> "BaseHTTPResponse":
    """To each of its addresses in turn, until one answers."""
    import urllib3

    url, failure = urlsplit(endpoint), ""
    try:
        addresses = public_addresses(endpoint, to_loopback)
    except OSError as error:
        raise TryLater(phrase("notices.cause.unreachable", error=type(error).__name__)) from None
    if not addresses:
        raise Undelivered(phrase("push.bad_endpoint"))
    for address in addresses:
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
                    headers,
                    retries=False,
                    redirect=False,
                    timeout=_TIMEOUT_SECONDS,
                    preload_content=False,
                )
                response.close()
                return response
        except urllib3.exceptions.HTTPError as error:
            failure = type(error).__name__  # its message would hold the endpoint, which is a secret
    raise TryLater(phrase("notices.cause.unreachable", error=failure))


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
