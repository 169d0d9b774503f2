"""Getting back in with a link that works once: by e-mail, from the owner, or on a new device."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress

from sqlalchemy import Connection

from tirada.language import Language, Refusal, phrase, say
from tirada.server.accounts import passwords
from tirada.server.accounts.logins import (
    hold_session,
    replace_password,
    require_owner,
    require_session,
)
from tirada.server.accounts.sent_forms import SentForm
from tirada.server.common import limits, paths
from tirada.server.common.background import Background
from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import new_id, new_secret, now
from tirada.server.outside.delivery import Message, Undelivered
from tirada.server.outside.mail import EMAIL, Mail, valid_address
from tirada.store.db import rate_limits
from tirada.store.db.database import Database
from tirada.store.people import accounts, contacts, credentials, one_use_links
from tirada.store.people.accounts import Account
from tirada.store.people.credentials import Login
from tirada.store.people.one_use_links import Grant

# Apart, so that a stranger who asks for a letter cannot void the owner's link.
BY_MAIL, BY_OWNER, DEVICE = "recover", "recover_by_owner", "device"
MINUTES = {BY_MAIL: 60, BY_OWNER: 24 * 60, DEVICE: 10}
_LONGEST_NAME = 300

logger = logging.getLogger("tirada.server")


class ReturnLinks:
    def __init__(
        self,
        database: Database,
        mail: Mail,
        background: Background,
        end_logins: Callable[[Collection[str]], None],
    ) -> None:
        self._database = database
        self._mail = mail
        self._background = background
        self._end_logins = end_logins

    async def mail_to(self, name_or_address: str, source: str) -> None:
        """The answer, and the time that it takes, are the same whether or not there is one."""
        await limits.require(self._database, {f"mail at {source}": limits.LETTERS_BY_ADDRESS})
        self._background.start(self._mail_links(name_or_address.strip()[:_LONGEST_NAME]))

    async def _mail_links(self, typed: str) -> None:
        for account, address, secret in await self._database.write(_links_to_mail, typed):
            title, body = (
                say(phrase(f"mail.recover.{part}", name=account.name), account.language)
                for part in ("title", "body")
            )
            try:
                await self._mail.send(
                    address, Message(account.language, title, body, paths.recovery(secret))
                )
            except Undelivered as failure:
                logger.warning("A link was not mailed. %s", say(failure.cause, Language.ENGLISH))

    async def for_account(self, login: Login, account_id: str, form: SentForm) -> Account:
        """The form's secret becomes the link's."""
        require_owner(login)
        account = await self._database.read(accounts.with_id, account_id)
        if account is None or account.is_owner:
            raise NotFound("account.unknown")
        await self._make(login, form, BY_OWNER, Grant(account.id))
        logger.info("The owner made a link for account %s", account.id)
        return account

    async def for_device(self, login: Login, form: SentForm) -> None:
        require_session(login)
        await self._make(login, form, DEVICE, Grant(login.account.id, login.id))

    async def _make(self, login: Login, form: SentForm, purpose: str, grant: Grant) -> None:
        def make(connection: Connection) -> None:
            hold_session(connection, login)
            form.take_effect(connection)
            _create(connection, form.secret, purpose, grant)

        await form.once(self._database, lambda: self._database.write(make))

    async def account_for(self, secret: str, *purposes: str) -> Account:
        """Looking uses nothing up, since chat programs and mail filters open links too."""

        def look(connection: Connection) -> Account | None:
            grants = (one_use_links.find(connection, secret, each, now()) for each in purposes)
            grant = next(filter(None, grants), None)
            return accounts.with_id(connection, grant.account_id) if grant else None

        if account := await self._database.read(look):
            return account
        raise NotFound("account.link_used")

    async def recover(self, secret: str, password: str, form: SentForm) -> None:
        """A new password ends every other session. The form's secret is the new one's."""

        def store(connection: Connection, password_hash: str) -> list[str]:
            grant = _take(connection, secret, BY_MAIL, BY_OWNER)
            form.take_effect(connection)
            ended = replace_password(connection, grant.account_id, password_hash)
            credentials.create(connection, new_id(), form.secret, grant.account_id, now(), None)
            return ended

        async def work() -> None:
            await self.account_for(secret, BY_MAIL, BY_OWNER)
            self._end_logins(await self._database.write(store, await passwords.hashed(password)))

        await form.once(self._database, work)

    async def add_device(self, secret: str, form: SentForm) -> None:
        def store(connection: Connection) -> None:
            grant = _take(connection, secret, DEVICE)
            if credentials.ended_among(connection, [grant.detail], now()):
                raise NotFound("account.link_used")
            form.take_effect(connection)
            credentials.create(connection, new_id(), form.secret, grant.account_id, now(), None)

        await form.once(self._database, lambda: self._database.write(store))


def _create(connection: Connection, secret: str, purpose: str, grant: Grant) -> None:
    one_use_links.create(connection, secret, purpose, grant, now() + MINUTES[purpose] * 60_000)


def _take(connection: Connection, secret: str, *purposes: str) -> Grant:
    for purpose in purposes:
        if grant := one_use_links.take(connection, secret, purpose, now()):
            accounts.require_standing(connection, grant.account_id)
            return grant
    raise NotFound("account.link_used")


def _links_to_mail(connection: Connection, typed: str) -> list[tuple[Account, str, str]]:
    named = accounts.named(connection, typed)
    ids = [named[0].id] if named else []
    with suppress(Refusal):  # it is a name
        ids += contacts.accounts_at(connection, EMAIL, valid_address(typed))
    links = []
    for id in dict.fromkeys(ids):
        account, address = accounts.with_id(connection, id), contacts.of_account(connection, id)
        limit = f"mail to {id}", limits.LETTERS, now()
        if account and EMAIL in address and rate_limits.use(connection, *limit):
            _create(connection, secret := new_secret(), BY_MAIL, Grant(id))
            links.append((account, address[EMAIL], secret))
    return links
