"""The server's owner, logging in and out, passwords and API tokens."""

import logging
from collections.abc import Callable, Collection
from functools import partial
from secrets import compare_digest

from sqlalchemy import Connection

from tirada.language import Language, Refusal, fold
from tirada.server.accounts import passwords
from tirada.server.accounts.sent_forms import SentForm
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound, NotLoggedIn
from tirada.server.common.sources import new_id, new_secret, now
from tirada.store import Database
from tirada.store.db import bots, rate_limits, settings
from tirada.store.people import accounts, chats, credentials, one_use_links
from tirada.store.people.accounts import Account
from tirada.store.people.credentials import Login, Token
from tirada.table.syntax.words import valid_name

LONGEST_LABEL = 60
MOST_TOKENS = 50
_OWNER_TOKEN = "owner_token"
_EVERYONE_CREATES = "everyone_creates"

logger = logging.getLogger("tirada.server")


def owner_token(connection: Connection) -> str | None:
    """The token of the link that makes an owner, for as long as there is none."""
    if accounts.has_owner(connection):
        return None
    return settings.setdefault(connection, _OWNER_TOKEN, new_secret())


def register(
    connection: Connection, account: Account, password_hash: str | None, secret: str
) -> None:
    """A new account, with its first session."""
    accounts.create(connection, account, password_hash)
    credentials.create(connection, new_id(), secret, account.id, now(), label=None)


def replace_password(
    connection: Connection, account_id: str, password_hash: str, sparing: str = ""
) -> list[str]:
    """Whoever knew the old one may have made sessions, tokens and links, so they all end."""
    accounts.change(connection, account_id, password_hash=password_hash)
    one_use_links.forget(connection, account_id)
    for service in bots.SERVICES:  # a linked user plays as the account
        chats.forget(connection, account_id, service)
    return credentials.revoke_all(connection, account_id, sparing=sparing)


class Accounts:
    """Methods that log someone in return the new session's secret."""

    def __init__(self, database: Database, end_logins: Callable[[Collection[str]], None]) -> None:
        self._database = database
        self._end_logins = end_logins

    async def login_for(self, secret: str) -> Login | None:
        return await self._database.read(credentials.login_for, secret, now())

    async def owner_link_is_open(self, token: str) -> bool:
        stored = await self._database.read(settings.get, _OWNER_TOKEN)
        return stored is not None and token.isascii() and compare_digest(stored, token)

    async def claim_server(
        self, token: str, name: str, password: str, language: Language, form: SentForm | None = None
    ) -> str:
        form = form or SentForm()
        await form.once(self._database, partial(self._claim, token, name, password, language, form))
        return form.secret

    async def _claim(
        self, token: str, name: str, password: str, language: Language, form: SentForm
    ) -> None:
        if not await self.owner_link_is_open(token):
            raise NotFound("account.owner_link_used")
        owner = Account(new_id(), valid_name(name), language, is_owner=True)
        password_hash = await passwords.hashed(password)

        def claim(connection: Connection) -> None:
            if not settings.take(connection, _OWNER_TOKEN, token):
                raise NotFound("account.owner_link_used")
            form.take_effect(connection)
            register(connection, owner, password_hash, form.secret)

        await self._database.write(claim)
        logger.info("The server has its owner, account %s", owner.id)

    async def log_in(self, name: str, password: str, address: str) -> str:
        account, checked_hash = await self._verify(name, password, address)
        secret = new_secret()

        def open_session(connection: Connection) -> None:
            if accounts.hold(connection, account.id) != checked_hash:
                raise NotLoggedIn("account.wrong_password")
            credentials.create(connection, new_id(), secret, account.id, now(), label=None)

        await self._database.write(open_session)
        return secret

    async def log_out(self, login: Login) -> None:
        self._end_logins(await self._database.write(credentials.revoke, login.account.id, login.id))

    async def set_language(self, login: Login, language: Language) -> None:
        code = Language(language).value
        await self._database.write(accounts.change, login.account.id, language=code)

    async def change_password(
        self, login: Login, old: str, new: str, address: str, form: SentForm | None = None
    ) -> None:
        """Ends the account's other sessions and its tokens."""
        require_session(login)
        sent = form or SentForm()

        def store(connection: Connection, new_hash: str) -> list[str]:
            hold_session(connection, login)
            sent.take_effect(connection)
            return replace_password(connection, login.account.id, new_hash, sparing=login.id)

        async def change() -> None:
            await self.confirm_password(login, old, address)
            self._end_logins(await self._database.write(store, await passwords.hashed(new)))

        await sent.once(self._database, change)

    async def confirm_password(self, login: Login, password: str, address: str) -> None:
        """A guest has none."""
        if not login.account.is_guest:
            await self._verify(login.account.name, password, address)

    async def may_create_tables(self, account: Account) -> bool:
        return account.is_owner or account.may_create or await self.everyone_may_create()

    async def everyone_may_create(self) -> bool:
        return await self._database.read(settings.get, _EVERYONE_CREATES) is not None

    async def everyone(self, login: Login) -> list[Account]:
        require_owner(login)
        return await self._database.read(accounts.everyone)

    async def let_create(self, login: Login, account_id: str, allowed: bool) -> None:
        require_owner(login)
        await self._database.write(accounts.change, account_id, may_create=allowed)

    async def let_everyone_create(self, login: Login, allowed: bool) -> None:
        require_owner(login)
        if allowed:
            await self._database.write(settings.setdefault, _EVERYONE_CREATES, "yes")
        else:
            await self._database.write(settings.take, _EVERYONE_CREATES, "yes")

    async def create_token(self, login: Login, label: str, form: SentForm | None = None) -> str:
        require_session(login)
        label = " ".join(label.split())
        if not 0 < len(label) <= LONGEST_LABEL or not label.isprintable():
            raise Refusal("account.token_label", longest=LONGEST_LABEL)
        sent = form or SentForm()
        secret, account_id = f"tirada_{sent.secret}", login.account.id

        def create(connection: Connection) -> None:
            hold_session(connection, login)
            sent.take_effect(connection)
            if len(credentials.tokens_of(connection, account_id)) >= MOST_TOKENS:
                raise Refusal("account.too_many_tokens", most=MOST_TOKENS)
            credentials.create(connection, new_id(), secret, account_id, now(), label)

        await sent.once(self._database, lambda: self._database.write(create))
        return secret

    async def tokens(self, login: Login) -> list[Token]:
        require_session(login)
        return await self._database.read(credentials.tokens_of, login.account.id)

    async def revoke_token(self, login: Login, token_id: str) -> None:
        require_session(login)
        self._end_logins(await self._database.write(credentials.revoke, login.account.id, token_id))

    async def _verify(self, name: str, password: str, address: str) -> tuple[Account, str | None]:
        """The account, and the hash that the password matched."""
        # The tight limit is by name and address, so that a stranger cannot easily lock one out.
        attempts = {
            f"login at {address}": limits.LOGINS_BY_ADDRESS,
            f"login at {address} as {fold(name)}": limits.LOGINS_BY_NAME_AND_ADDRESS,
            f"login as {fold(name)}": limits.LOGINS_BY_NAME,
        }
        await limits.require(self._database, attempts)
        found = await self._database.read(accounts.named, name)
        if not await passwords.matches(password, found[1] if found else None) or found is None:
            logger.warning("A login failed from %s", address)
            raise NotLoggedIn("account.wrong_password")
        await self._database.write(rate_limits.give_back, attempts)
        return found


def require_session(login: Login) -> None:
    if login.is_token:
        raise Forbidden("account.not_by_token")


def hold_session(connection: Connection, login: Login) -> None:
    """A new password may have ended it since its request began, and must miss nothing it makes."""
    accounts.hold(connection, login.account.id)
    if credentials.ended_among(connection, [login.id], now()):
        raise NotLoggedIn("account.log_in_first")


def require_owner(login: Login) -> None:
    require_session(login)
    if not login.account.is_owner:
        raise Forbidden("account.owner_only")
