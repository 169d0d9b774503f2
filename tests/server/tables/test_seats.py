"""Coming back to a table, changing one's name, and one member's share of the server."""

import asyncio

import pytest

from tests.support.groups import ADDRESS, PASSWORD, prose, say
from tirada.language import Refusal
from tirada.server.common import limits
from tirada.server.common.refusals import TooFast
from tirada.server.tables import renaming
from tirada.table.model.records import Character, Member, Role

pytestmark = pytest.mark.anyio


async def open_link(group, name, role=Role.PLAYER):
    services, login = group.services, group[name].login
    link = await services.invitations.create(group["Marta"], role)
    return await services.tables.session_at(
        login, await services.invitations.accept(link.token, login)
    )


def characters_of(session):
    return [
        it.name for it in session.state.all(Character).values() if it.owner == session.member.id
    ]


@pytest.mark.parametrize("reason", ["have left", "has removed you"])
async def test_one_who_comes_back_finds_their_character_and_whispers(services, group, reason):
    await say(group["Marta"], "/susurro Ana: La llave.")
    await (group["Ana"].leave() if reason == "have left" else say(group["Marta"], "/expulsar Ana"))
    with pytest.raises(Refusal, match=reason):
        await services.tables.session_at(group["Ana"].login, group.table_id)

    ana = await open_link(group, "Ana")

    assert characters_of(ana) == ["Ana"]
    assert prose((await ana.history(group.scene)).posts) == ["La llave."]


async def test_a_namesake_does_not_get_them(services, group):
    await say(group["Marta"], "/susurro Ana: La llave.")
    luz = await group.seat("Luz", Role.SPECTATOR)
    await group["Ana"].leave()
    await renaming.rename(services.database, services.tables, group["Ana"].login, "Anita")
    await renaming.rename(services.database, services.tables, luz.login, "Ana")

    namesake = await open_link(group, "Luz")

    assert (namesake.member.role, characters_of(namesake)) == (Role.PLAYER, [])
    assert prose((await namesake.history(group.scene)).posts) == []


async def test_a_link_raises_a_spectator_to_a_player_and_nobody_else(group):
    await group.seat("Luz", Role.SPECTATOR)
    assert characters_of(await open_link(group, "Luz")) == ["Luz"]
    assert (await open_link(group, "Marta")).member.role is Role.GM
    assert (await open_link(group, "Ana", Role.GM)).member.role is Role.PLAYER


async def test_a_new_name_holds_at_the_door_and_at_the_table_or_nowhere(services, group):
    def rename(name):
        return renaming.rename(services.database, services.tables, group["Ana"].login, name)

    await group["Kerr"].leave()
    link = await services.invitations.create(group["Marta"], Role.PLAYER)
    await services.invitations.accept(link.token, group["Kerr"].login, "Lobo")
    for taken, reason in (("lobo", "already called"), ("kerr", "already named")):
        with pytest.raises(Refusal, match=reason):
            await rename(taken)
        assert group["Ana"].member.name == "Ana"
        assert await services.accounts.log_in("Ana", PASSWORD, ADDRESS)

    await rename("Anita")

    assert await services.accounts.log_in("Anita", PASSWORD, ADDRESS)
    assert "Anita" in [it.name for it in group["Marta"].state.all(Member).values()]


@pytest.mark.parametrize(
    ("line", "admitted"),
    [("/suma 2d6", 12), ("/suma 1000d1000000", 3), ("/ooc a\n" * 50, 3), ("a " * 10_000, 3)],
    ids=["usual", "many dice", "many posts", "long"],
)
async def test_lines_sent_together_are_charged_by_their_work(group, monkeypatch, line, admitted):
    frozen = limits.now()
    monkeypatch.setattr(limits, "now", lambda: frozen)
    sent = []
    for _ in range(12):
        sent += await asyncio.gather(say(group["Ana"], line), return_exceptions=True)
    together = (say(group["Kerr"], line) for _ in range(12))
    at_once = await asyncio.gather(*together, return_exceptions=True)

    assert sum(not isinstance(it, TooFast) for it in sent) == admitted
    assert 0 < sum(not isinstance(it, TooFast) for it in at_once) <= admitted
    assert (await say(group["Marta"], "Sigo.")).posts
