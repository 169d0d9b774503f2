"""Letting someone back in, from the command line. A running server notices by itself."""

import asyncio
import secrets

from sqlalchemy import URL

from tirada.language import Refusal, nearest
from tirada.server.accounts import passwords
from tirada.server.accounts.logins import replace_password
from tirada.store.db import engines, revisions
from tirada.store.people import accounts
from tirada.store.people.accounts import Account

_PLAIN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another


def reset_password(database: URL, name: str) -> tuple[Account, str]:
    """The account, and its new password."""
    revisions.require_data(database)
    groups = ("".join(secrets.choice(_PLAIN_LETTERS) for _ in range(4)) for _ in range(3))
    password = "-".join(groups)
    password_hash = asyncio.run(passwords.hashed(password))
    with engines.opened(database) as engine, engines.writing(engine) as connection:
        if found := accounts.named(connection, name):
            replace_password(connection, found[0].id, password_hash)
            return found[0], password
        if near := nearest(name, (account.name for account in accounts.everyone(connection))):
            raise Refusal("admin.did_you_mean", name=name, near=near)
        raise Refusal("admin.no_such_account", name=name)
