"""The owner setting up mail, and a member giving their address."""

from urllib.parse import urlsplit

from msgspec.structs import replace
from sqlalchemy import Connection

from tirada.language import Language, Refusal, phrase, say
from tirada.server.accounts.logins import Accounts, hold_session, require_owner, require_session
from tirada.server.common import limits, paths
from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import new_secret, now
from tirada.server.outside import mail
from tirada.server.outside.delivery import Message, Undelivered
from tirada.server.outside.mail import EMAIL, Mail, MailServer
from tirada.store.db.database import Database
from tirada.store.people import accounts, contacts, one_use_links
from tirada.store.people.credentials import Login
from tirada.store.people.one_use_links import Grant

_CONFIRMING = "confirm"
_TO_CONFIRM = 24 * 3_600_000


class MailSetup:
    def __init__(self, database: Database, accounts: Accounts, mail: Mail) -> None:
        self._database = database
        self._accounts = accounts
        self._mail = mail

    async def server(self, login: Login) -> MailServer | None:
        """Without its password."""
        require_owner(login)
        server = await self._mail.server()
        return server and replace(server, password="")

    async def set_server(self, login: Login, new: MailServer | None) -> None:
        require_owner(login)
        await self._database.write(
            mail.set_server, new and _checked(new, await self._mail.server())
        )

    async def send_test(self, login: Login, typed: str) -> None:
        require_owner(login)
        language = login.account.language
        message = Message(language, "Tirada", say(phrase("notices.test"), language), "/")
        await self._send_now(mail.valid_address(typed), message, is_told_why=True)

    async def propose_address(self, login: Login, typed: str, password: str, source: str) -> None:
        """It can give the account back, so it takes the password, and counts once confirmed."""
        require_session(login)
        account, address, secret = login.account, mail.valid_address(typed), new_secret()
        await self._accounts.confirm_password(login, password, source)
        rates = {
            f"mail from {account.id}": limits.LETTERS,
            f"mail at {source}": limits.LETTERS_BY_ADDRESS,
        }
        await limits.require(self._database, rates)

        def store(connection: Connection) -> None:
            hold_session(connection, login)
            grant = Grant(account.id, address)
            one_use_links.create(connection, secret, _CONFIRMING, grant, now() + _TO_CONFIRM)

        await self._database.write(store)
        await self._send_now(address, _confirmation(account.language, secret), account.is_owner)

    async def address_to_confirm(self, secret: str) -> tuple[str, str]:
        """The account's name, and the address."""
        grant = await self._database.read(one_use_links.find, secret, _CONFIRMING, now())
        account = await self._database.read(accounts.with_id, grant.account_id) if grant else None
        if not (grant and account):
            raise NotFound("account.link_used")
        return account.name, grant.detail

    async def confirm_address(self, secret: str) -> None:
        def confirm(connection: Connection) -> None:
            grant = one_use_links.take(connection, secret, _CONFIRMING, now())
            if grant is None:
                raise NotFound("account.link_used")
            accounts.require_standing(connection, grant.account_id)
            contacts.put(connection, grant.account_id, EMAIL, grant.detail)

        await self._database.write(confirm)

    async def _send_now(self, address: str, message: Message, is_told_why: bool) -> None:
        try:
            await self._mail.send(address, message)
        except Undelivered as failure:
            if is_told_why:
                raise Refusal("notices.test_failed", cause=failure.cause) from None
            raise Refusal("mail.not_sent") from None


def _confirmation(language: Language, secret: str) -> Message:
    title, body = (say(phrase(f"mail.confirm.{it}"), language) for it in ("title", "body"))
    return Message(language, title, body, paths.confirmation(secret))


def _checked(new: MailServer, old: MailServer | None) -> MailServer:
    """A password left blank is kept only for the same server, so it cannot be sent to another."""
    host, user, site = new.host.strip().lower(), new.user.strip(), new.site.strip().rstrip("/")
    if not host or not all(each.isalnum() or each in ".-:_" for each in host):
        raise Refusal("mail.bad_host")
    if not 0 < new.port < 65536:
        raise Refusal("mail.bad_port")
    if not (site.isascii() and site.isprintable() and _is_origin(site)):
        raise Refusal("mail.bad_site")
    if user and new.security == "none":
        raise Refusal("mail.password_in_clear")
    is_same = old is not None and (old.host, old.port, old.user) == (host, new.port, user)
    password = new.password or (old.password if old and is_same else "")
    if user and not (password and (user + password).isascii()):
        raise Refusal("mail.needs_password")
    sender = mail.valid_address(new.sender)
    return MailServer(host, new.port, new.security, sender, site, user, password if user else "")


def _is_origin(site: str) -> bool:
    try:
        parts = urlsplit(site)
    except ValueError:
        return False
    is_bare = site == f"{parts.scheme}://{parts.netloc}" and " " not in site
    return is_bare and parts.scheme in ("http", "https") and bool(parts.hostname)
