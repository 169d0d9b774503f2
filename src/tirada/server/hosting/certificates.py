"""A server's own certificate: kept in the data folder, renewed, and taken up with no restart.

The first process renews it. Each worker looks at its file when a browser connects.
"""

import logging
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from tirada.language import Phrase, Refusal, phrase
from tirada.server.hosting import authority, listening, plain_http
from tirada.server.hosting.domains import Domain
from tirada.store.db import folders

_LONGEST_PAUSE = 3600  # also keeps failures under what Let's Encrypt allows in an hour

logger = logging.getLogger("tirada.server")


class Certificate:
    def __init__(self, domain: Domain, data: Path, announce: Callable[[Phrase], None]) -> None:
        # By authority, so that a trial's certificate is never served in place of a real one.
        issuer = sha256(domain.directory.encode()).hexdigest()[:12]
        folder = data.absolute() / "certificates" / issuer
        self.file = folder / f"{domain.name}.pem"
        self._account_file = folder / "account.key"
        self._domain = domain
        self._announce = announce
        self._proofs: dict[str, str] = {}
        self._stopping = Event()

    @contextmanager
    def kept(self, host: str, origin: str) -> Iterator[None]:
        """Inside, the file holds a certificate that is in force."""
        with (
            listening.listen(host, self._domain.http_port, "--http-port", both=True) as listener,
            plain_http.answering(listener, origin, self._proofs),
        ):
            if self._validity()[1] <= time.time():
                self._announce(phrase("domain.asking", name=self._domain.name))
                self._renew()
            Thread(target=self._keep, args=[origin], name="tirada-renewal", daemon=True).start()
            try:
                yield
            finally:
                self._stopping.set()

    def _leaf(self) -> x509.Certificate:
        return x509.load_pem_x509_certificates(self.file.read_bytes())[0]

    def _validity(self) -> tuple[float, float]:
        """One that is missing or damaged ran out long ago."""
        try:
            _context_of(self.file)
            leaf = self._leaf()
        except (OSError, ValueError):
            return 0, 0
        return leaf.not_valid_before_utc.timestamp(), leaf.not_valid_after_utc.timestamp()

    def _renew(self) -> None:
        if not self._account_file.exists():
            folders.replace_private(self._account_file, authority.new_key())
        pem = authority.obtain(self._domain, self._account_file.read_bytes(), self._proofs)
        folders.replace_private(self.file, pem)
        logger.info("Got a certificate, good until %s", self._leaf().not_valid_after_utc)

    def _keep(self, origin: str) -> None:
        if not self._is_served_at(origin) and not self._stopping.is_set():
            self._announce(phrase("domain.not_seen", url=origin, port=urlsplit(origin).port or 443))
        while True:
            start, end = self._validity()
            if time.time() >= end - (end - start) / 3:
                try:
                    self._renew()
                except Refusal as refusal:
                    self._announce(phrase("domain.not_renewed", cause=refusal.phrase))
                except Exception:
                    logger.exception("The certificate was not renewed")
            if self._stopping.wait(min((end - start) / 20 or _LONGEST_PAUSE, _LONGEST_PAUSE)):
                return

    def _is_served_at(self, origin: str) -> bool:
        """The authority tried only port 80."""
        url = urlsplit(origin)
        try:
            seen = ssl.get_server_certificate((url.hostname or "", url.port or 443), timeout=30)
            return ssl.PEM_cert_to_DER_cert(seen) == self._leaf().public_bytes(Encoding.DER)
        except (OSError, ValueError):
            return False


def following(file: Path, *_: object) -> ssl.SSLContext:
    """A context that gives each connection the certificate that the file then holds."""

    @lru_cache(1)
    def as_of(_modified: int) -> ssl.SSLContext:
        return _context_of(file)

    def choose(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = as_of(file.stat().st_mtime_ns)

    first = _context_of(file)
    first.sni_callback = choose
    return first


def _context_of(file: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(file)
    return context
