"""E-mail, through the server that the owner has set up."""

import asyncio
import smtplib
import ssl
from concurrent.futures import ThreadPoolExecutor
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from typing import Literal

import msgspec
from sqlalchemy import Connection

from tirada.language import Refusal, phrase, say
from tirada.server.common.options import Options
from tirada.server.outside.delivery import Message, TryLater, Undelivered
from tirada.store.db import scrubbing, settings
from tirada.store.db.database import Database

EMAIL = "email"
_SETTING = "mail"
_TIMEOUT_SECONDS = 20
_LONGEST_ADDRESS = 254
# An unsubscribing link must stay on one line, or it would be encoded as if it were words.
_POLICY = SMTP.clone(max_line_length=998, cte_type="7bit")


class MailServer(msgspec.Struct, frozen=True):
    host: str
    port: int
    security: Literal["starttls", "tls", "none"]
    sender: str
    site: str  # where links lead, if the server was given no public address
    user: str = ""
    password: str = ""

    def __repr__(self) -> str:
        return f"MailServer({self.host})"


def valid_address(typed: str) -> str:
    text = typed.strip().lower()
    try:
        if len(text) > _LONGEST_ADDRESS or not text.isprintable():
            raise ValueError("no address is like that")
        user, _, domain = text.rpartition("@")
        address = Address(addr_spec=f"{user}@{domain.encode('idna').decode()}")
    except (ValueError, IndexError, MessageError):
        raise Refusal("mail.bad_address") from None
    if "." not in address.domain or not address.addr_spec.isascii():
        raise Refusal("mail.bad_address")
    return address.addr_spec


def server_in(connection: Connection) -> MailServer | None:
    stored = settings.get(connection, _SETTING)
    return msgspec.json.decode(stored, type=MailServer) if stored else None


def set_server(connection: Connection, server: MailServer | None) -> None:
    if server:
        settings.put(connection, _SETTING, msgspec.json.encode(server).decode())
    else:
        settings.remove(connection, _SETTING)
    scrubbing.require(connection, search_too=False)


class Mail:
    name = EMAIL

    def __init__(self, database: Database, options: Options) -> None:
        self._database = database
        self._options = options
        self._threads = ThreadPoolExecutor(2, "tirada-mail")

    async def server(self) -> MailServer | None:
        return await self._database.read(server_in)

    async def is_ready(self) -> bool:
        return await self.server() is not None

    async def send(self, address: str, message: Message) -> None:
        """Links never follow a request's Host header, which anyone can write."""
        server = await self.server()
        if server is None:
            raise Undelivered(phrase("mail.not_set_up"))
        letter = _letter(server, address, message, self._options.public_url or server.site)
        await asyncio.get_running_loop().run_in_executor(self._threads, _send, server, letter)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _letter(server: MailServer, address: str, message: Message, site: str) -> EmailMessage:
    letter, sender = EmailMessage(_POLICY), Address("Tirada", addr_spec=server.sender)
    letter["From"], letter["To"] = sender, Address(addr_spec=address)
    # A table's name that looked like an encoded word would be decoded, into any characters at all.
    letter["Subject"] = " ".join(message.title.replace("=?", "= ?").split())
    letter["Date"], letter["Message-ID"] = formatdate(usegmt=True), make_msgid(domain=sender.domain)
    letter["Auto-Submitted"] = "auto-generated"
    parts = [message.body, site + message.path]
    if message.unsubscribe_path:
        link = site + message.unsubscribe_path
        letter["List-Unsubscribe"] = f"<{link}>"
        letter["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        parts.append(say(phrase("notices.unsubscribe_at", link=link), message.language))
    letter.set_content("\n\n".join(parts))
    return letter


def _send(server: MailServer, letter: EmailMessage) -> None:
    """A mail server's own words may repeat an address or a password, so only its code is kept."""
    tls, where = ssl.create_default_context(), (server.host, server.port)
    try:
        with (
            smtplib.SMTP_SSL(*where, timeout=_TIMEOUT_SECONDS, context=tls)
            if server.security == "tls"
            else smtplib.SMTP(*where, timeout=_TIMEOUT_SECONDS)
        ) as smtp:
            if server.security == "starttls":
                smtp.starttls(context=tls)
            if server.user:
                smtp.login(server.user, server.password)
            smtp.send_message(letter)
    except smtplib.SMTPAuthenticationError:
        raise TryLater(phrase("mail.cause.login")) from None
    except smtplib.SMTPNotSupportedError:
        raise TryLater(phrase("mail.cause.security")) from None
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        failure = TryLater if code < 500 else Undelivered
        raise failure(phrase("mail.cause.recipient", code=code)) from None
    except smtplib.SMTPResponseException as error:
        raise TryLater(phrase("mail.cause.refused", code=error.smtp_code)) from None
    except ssl.SSLError as error:
        is_forged = isinstance(error, ssl.SSLCertVerificationError)
        raise TryLater(phrase(f"mail.cause.{'certificate' if is_forged else 'security'}")) from None
    except (OSError, UnicodeError) as error:
        raise TryLater(phrase("mail.cause.unreachable", error=type(error).__name__)) from None
