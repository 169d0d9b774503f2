"""A mail server on loopback, which keeps what it is sent."""

import re
import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tirada.server.outside.mail import MailServer

SECRET = "the-mail-password"
SITE = "https://mesa.example.org"


class Mailbox:
    def __init__(self):
        self.letters = []
        self.refusals = []  # the next answers to a recipient

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    @property
    def server(self):
        return MailServer(
            "localhost", self.port, self.security, "mesa@example.org", SITE, *self.user
        )

    def take(self):
        letters, self.letters = self.letters, []
        return letters

    def path(self):
        """Of the first link in the one letter that has come."""
        [letter] = self.take()
        return re.search(r"https?://[^/]+(/\S+)", letter.get_content())[1]


@contextmanager
def mailbox(certificate=None):
    """With a certificate, it wants STARTTLS and a password."""
    box, options = Mailbox(), {}
    with socket.create_server(("127.0.0.1", 0)) as free:
        box.port = free.getsockname()[1]
    box.security, box.user = ("starttls", ("mesa", SECRET)) if certificate else ("none", ())
    if certificate:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*certificate)
        options = {"tls_context": tls, "require_starttls": True, "auth_required": True}
        options["authenticator"] = lambda *asked: AuthResult(
            success=asked[-1].password.decode() == SECRET, handled=False
        )
    controller = Controller(box, "127.0.0.1", box.port, server_hostname="localhost", **options)
    controller.start()
    try:
        yield box
    finally:
        controller.stop()
