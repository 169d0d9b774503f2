"""Members of one table, connected to different servers on one PostgreSQL database."""

import asyncio

import httpx
import pytest

from tests.support.groups import PATIENCE, gather, next_news, prose, say, services_on
from tests.support.seeding import command, events, said, seed
from tirada.server.common import limits
from tirada.server.common.refusals import TooFast
from tirada.server.live.feeds import Ending, Presence, Typing
from tirada.store import StorageFailed

pytestmark = pytest.mark.anyio


@pytest.fixture
async def group(postgres_url, tmp_path):
    """Marta and Ana are on one server, and Kerr is on another, both in this process."""
    async with (
        services_on(postgres_url, tmp_path) as first,
        services_on(postgres_url, tmp_path) as second,
    ):
        group = await gather(first)
        group.second = second
        group.sessions["Kerr"] = await second.tables.session_at(group["Kerr"].login, group.table_id)
        yield group


async def test_presence_typing_and_changes_cross_over(group):
    ana, kerr = group["Ana"].member.id, group["Kerr"].member.id
    async with group["Kerr"].listen() as feed:
        [draft] = (await say(group["Ana"], "borrador")).posts
        await say(group["Ana"], f"/editar #{draft.id} en limpio")
        heard = [(await next_news(feed)).seen[0] for _ in range(2)]
        assert [(it.post.card.text, it.fresh) for it in heard] == [
            ("borrador", True),
            ("en limpio", False),
        ]

        async with group["Ana"].listen():
            assert await next_news(feed, Presence) == Presence({ana, kerr})
            group["Ana"].typing(group.scene)
            assert await next_news(feed, Typing) == Typing(ana, group.scene)
        assert await next_news(feed, Presence) == Presence({kerr})


@pytest.mark.parametrize("ending", [Ending.REMOVED, Ending.LOGGED_OUT])
async def test_a_feed_is_ended_from_another_server(group, ending):
    async with group["Kerr"].listen() as feed:
        if ending is Ending.REMOVED:
            await say(group["Marta"], "/expulsar Kerr")
        else:
            await group.services.accounts.log_out(group["Kerr"].login)

        assert await asyncio.wait_for(feed.ended(), PATIENCE) is ending


async def test_a_line_is_judged_on_the_latest_state(group):
    await say(group["Marta"], "/turnos Ana, Kerr")
    for _ in range(10):
        assert (await say(group["Ana"], "/siguiente")).posts
        assert (await say(group["Kerr"], "/siguiente")).posts


async def test_a_members_commands_are_counted_across_servers(group, monkeypatch):
    frozen = limits.now()
    monkeypatch.setattr(limits, "now", lambda: frozen)
    both = [group["Ana"], await group.second.tables.session_at(group["Ana"].login, group.table_id)]

    with pytest.raises(TooFast):
        for number in range(limits.COMMANDS.burst + 2):
            await say(both[number % 2], "hola")


async def test_feeds_outlive_a_database_crash(group, postgres):
    async with group["Kerr"].listen() as feed:
        await say(group["Ana"], "antes")
        await asyncio.to_thread(postgres.stop)
        try:
            with pytest.raises(StorageFailed):
                await group["Ana"].send("x", "durante")
        finally:
            await asyncio.to_thread(postgres.start)
        await group["Ana"].send("x", "durante")
        await say(group["Ana"], "después")

        heard = [(await next_news(feed)).seen[0].post for _ in range(3)]
    assert prose(heard) == ["antes", "durante", "después"]


async def test_real_servers_agree_on_one_log_and_fire_a_deadline_once(
    postgres, postgres_url, tmp_path, start_server, client_for
):
    seeded = await seed(postgres_url, tmp_path / "data")
    table = seeded.path
    servers = [start_server("--database", postgres_url, "--workers", count) for count in (1, 2)]
    clients = {
        name: [client_for(it, seeded.tokens[name]) for it in servers] for name in seeded.tokens
    }

    async def talk(name):
        for number in range(10):
            line = f"{name}-{number}"
            answers = await asyncio.gather(
                *(command(it, table, line, line) for it in clients[name])
            )
            assert answers[0] == answers[1]

    await asyncio.gather(*map(talk, ("Marta", "Ana", "Kerr")))
    logs = [await said(client, table) for client in clients["Ana"]]
    assert logs[0] == logs[1]
    assert len(logs[0]) == len(set(logs[0])) == 30

    here, there = clients["Marta"]
    await command(here, table, "/pedir Ana: 1d6\n/plazo 2 s")
    cursor, notices = (await there.get(table)).json()["cursor"], []
    while len(notices) < 2:
        news = await events(there, table, cursor, wait=PATIENCE)
        assert news["events"]
        cursor, notices = news["cursor"], notices + news["events"]
    assert (await events(here, table, cursor, wait=1.5))["events"] == []
    assert len({it["post"]["text"] for it in notices}) == len(notices) == 2

    postgres.stop()
    try:
        async with httpx.AsyncClient() as monitor:
            assert (await monitor.get(f"{servers[0].url}/healthz")).status_code == 503
    finally:
        postgres.start()
    await command(there, table, "/ooc de vuelta")
    assert (await said(here, table))[-1] == "de vuelta"
    assert [server.stop() for server in servers] == [0, 0]
