import asyncio
import unicodedata

import pytest
from sqlalchemy import select

from tests.support.groups import ADDRESS, PASSWORD
from tirada.language import Language, Refusal
from tirada.server.accounts import passwords
from tirada.server.accounts.logins import owner_token
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound, NotLoggedIn, TooFast
from tirada.server.live.feeds import Ending
from tirada.store.db import schema
from tirada.table.model.records import Member, Role

pytestmark = pytest.mark.anyio

SPANISH = Language.SPANISH


async def test_the_owners_link_makes_one_owner_even_in_a_race(services):
    token = await services.database.write(owner_token)
    assert not await services.accounts.owner_link_is_open("ñ" + token)

    claims = [services.accounts.claim_server(token, name, PASSWORD, SPANISH) for name in "AB"]
    outcomes = await asyncio.gather(*claims, return_exceptions=True)

    assert {type(outcome) for outcome in outcomes} == {str, NotFound}
    assert await services.database.write(owner_token) is None


async def test_a_name_logs_in_however_it_is_spelt_and_no_secret_is_stored(group):
    accounts = group.services.accounts
    session, token = await accounts.log_in(" ÁNA", PASSWORD, ADDRESS), await group.token_of("Ana")

    assert (await accounts.login_for(session)).account == group["Ana"].login.account
    stored = await group.services.database.read(
        lambda it: repr([it.execute(select(each)).all() for each in schema.metadata.sorted_tables])
    )
    assert "$argon2id$" in stored
    assert not any(secret in stored for secret in (PASSWORD, session, token))


async def test_wrong_passwords_are_limited_without_locking_the_player_out(group):
    log_in = group.services.accounts.log_in
    for _ in range(limits.LOGINS_BY_NAME_AND_ADDRESS.burst):
        await log_in("Ana", PASSWORD, "127.0.0.2")
        with pytest.raises(NotLoggedIn):
            await log_in("Ana", "a wrong guess", "127.0.0.3")

    with pytest.raises(TooFast):
        await log_in("ana", PASSWORD, "127.0.0.3")
    assert await log_in("Ana", PASSWORD, "127.0.0.2")


async def test_an_endless_password_is_wrong_without_being_read_whole(monkeypatch):
    """Sorting a pile of accents takes the square of its height, with every table waiting."""
    longest, lengths, normalize = "é" * passwords.LONGEST, [], unicodedata.normalize
    stored = await passwords.hashed(longest)
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, it: lengths.append(len(it)) or normalize(form, it)
    )

    assert await passwords.matches("e\u0301" * passwords.LONGEST, stored)
    assert not await passwords.matches(longest + "\u0301" * 100_000, stored)
    assert max(lengths) <= 1_000


@pytest.mark.parametrize("way", ["log out", "revoke", "change password"])
async def test_ending_a_login_ends_its_feeds_and_no_other(group, way):
    accounts, phone = group.services.accounts, group["Ana"].login
    secret = await (
        group.token_of("Ana") if way == "revoke" else accounts.log_in("Ana", PASSWORD, ADDRESS)
    )
    other = await accounts.login_for(secret)
    session = await group.services.tables.session_at(other, group.table_id)

    async with session.listen() as feed:
        if way == "log out":
            await accounts.log_out(other)
        elif way == "revoke":
            await accounts.revoke_token(group["Kerr"].login, other.id)
            assert await accounts.login_for(secret)
            await accounts.revoke_token(phone, other.id)
        else:
            await accounts.change_password(phone, PASSWORD, "another password", ADDRESS)

        assert await feed.ended() is Ending.LOGGED_OUT
    assert await accounts.login_for(secret) is None
    live = await group.services.database.read(
        lambda it: set(it.scalars(select(schema.credentials)))
    )
    assert phone.id in live


async def test_a_token_cannot_manage_its_account_or_the_server(group):
    accounts = group.services.accounts
    bot = await accounts.login_for(await group.token_of("Marta"))

    for attempt in (
        accounts.create_token(bot, "another"),
        accounts.change_password(bot, PASSWORD, "another password", ADDRESS),
        accounts.let_everyone_create(bot, True),
    ):
        with pytest.raises(Forbidden):
            await attempt


async def test_the_owner_decides_who_creates_tables(group):
    accounts, owner = group.services.accounts, group["Marta"].login

    async def creators():
        everyone = await accounts.everyone(owner)
        return [it.name for it in everyone if await accounts.may_create_tables(it)]

    with pytest.raises(Forbidden):
        await group.services.tables.create(group["Ana"].login, "La mía", "generic")
    with pytest.raises(Forbidden):
        await accounts.let_create(group["Ana"].login, group["Ana"].login.account.id, True)
    await accounts.let_everyone_create(owner, True)
    assert await creators() == ["Ana", "Kerr", "Marta"]
    await accounts.let_everyone_create(owner, False)
    await accounts.let_create(owner, group["Ana"].login.account.id, True)
    assert await creators() == ["Ana", "Marta"]


async def test_a_refused_sign_up_leaves_no_account_and_no_member(group):
    invitations, gm = group.services.invitations, group["Marta"]
    other_table = await group.services.tables.create(gm.login, "La torre", "generic")
    tower = await group.services.tables.session_at(gm.login, other_table)
    await tower.send("x", "/pnj Sol")
    token = (await invitations.create(tower, Role.PLAYER)).token

    for name, password in (("ana", PASSWORD), ("Sol", PASSWORD), ("Luz", "short")):
        with pytest.raises(Refusal):
            await invitations.sign_up(token, name, password, SPANISH, ADDRESS)

    assert len(await group.services.accounts.everyone(gm.login)) == 3
    assert len(tower.state.all(Member)) == 1


async def test_an_invitation_seats_an_account_once_in_its_role_until_revoked(group):
    invitations, gm = group.services.invitations, group["Marta"]
    table_id = await group.services.tables.create(gm.login, "La torre", "generic")
    tower = await group.services.tables.session_at(gm.login, table_id)
    invitation = await invitations.create(tower, Role.SPECTATOR)

    for _ in range(2):
        assert await invitations.accept(invitation.token, group["Ana"].login) == table_id
    ana = await group.services.tables.session_at(group["Ana"].login, table_id)
    assert (ana.member.role, len(tower.state.all(Member))) == (Role.SPECTATOR, 2)

    with pytest.raises(Forbidden):
        await invitations.of_table(ana)
    with pytest.raises(NotFound):
        await invitations.enter_as_guest(invitation.token, SPANISH, ADDRESS)
    await invitations.revoke(gm, invitation.token)
    assert await invitations.of_table(tower) == [invitation]
    await invitations.revoke(tower, invitation.token)
    with pytest.raises(NotFound):
        await invitations.accept(invitation.token, group["Kerr"].login)
