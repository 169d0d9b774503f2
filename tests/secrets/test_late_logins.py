"""Whoever had a password or a session keeps nothing by racing the change that takes it away."""

import asyncio

import pytest

from tests.support.groups import ADDRESS, PASSWORD, owner_of, services_on
from tirada.language import Refusal
from tirada.server.accounts import passwords
from tirada.server.accounts.logins import MOST_TOKENS
from tirada.server.common.refusals import NotLoggedIn
from tirada.store.people import credentials

pytestmark = pytest.mark.anyio

NEW = "a new password"


@pytest.fixture
async def services(database_url, tmp_path):
    async with services_on(database_url, tmp_path / "data") as services:
        yield services


@pytest.fixture
async def marta(services):
    return await owner_of(services)


@pytest.fixture
async def thief(services, marta):
    return await services.accounts.login_for(
        await services.accounts.log_in("Marta", PASSWORD, ADDRESS)
    )


@pytest.fixture
def change_during_the_check(services, marta, monkeypatch):
    """Marta changes her password while the next one that is typed is being checked."""
    real = passwords.matches

    async def overtaken(*arguments):
        monkeypatch.setattr(passwords, "matches", real)
        await services.accounts.change_password(marta, PASSWORD, NEW, ADDRESS)
        return await real(*arguments)

    return lambda: monkeypatch.setattr(passwords, "matches", overtaken)


async def test_the_old_password_opens_no_session(services, change_during_the_check):
    change_during_the_check()
    with pytest.raises(NotLoggedIn):
        await services.accounts.log_in("Marta", PASSWORD, ADDRESS)


async def test_the_old_password_sets_no_other(services, thief, change_during_the_check):
    change_during_the_check()
    with pytest.raises(NotLoggedIn):
        await services.accounts.change_password(thief, PASSWORD, "the thief's own", ADDRESS)

    assert await services.accounts.log_in("Marta", NEW, ADDRESS)


async def test_a_change_that_is_being_committed_misses_no_login(services, marta, thief, during):
    accounts = services.accounts
    ends = await during(
        credentials,
        "revoke_all",
        accounts.change_password(marta, PASSWORD, NEW, ADDRESS),
        accounts.create_token(thief, "kept"),
        accounts.log_in("Marta", PASSWORD, ADDRESS),
    )

    assert [type(each) for each in ends] == [NotLoggedIn] * 2
    assert await accounts.tokens(marta) == []


async def test_tokens_made_at_once_keep_to_the_limit(services, marta):
    making = (services.accounts.create_token(marta, "bot") for _ in range(MOST_TOKENS + 5))
    ends = await asyncio.gather(*making, return_exceptions=True)

    assert sum(isinstance(each, Refusal) for each in ends) == 5
    assert len(await services.accounts.tokens(marta)) == MOST_TOKENS
