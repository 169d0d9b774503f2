"""What the command line may do to a database while a server is using it."""

import asyncio
import sqlite3
from contextlib import closing

import httpx
import pytest
from sqlalchemy import make_url, text

from tests.support.groups import gather, next_news, prose, say, services_on
from tests.support.seeding import seed
from tests.support.servers import eventually, run_tirada
from tirada.language import Refusal
from tirada.server.accounts.recovery import reset_password
from tirada.store import StorageFailed
from tirada.store.db import engines, locks
from tirada.store.people import accounts

pytestmark = pytest.mark.anyio

END_SESSIONS = """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND query LIKE :query"""


def end_sessions(connection, query="%"):
    connection.execute(text(END_SESSIONS), {"query": query})


async def test_servers_hear_each_other_whatever_the_password_holds(postgres_url, tmp_path):
    url = postgres_url.replace("tirada@", "tirada:a%20b%40c%2F%2B%25@")
    async with services_on(url, tmp_path) as first, services_on(url, tmp_path) as second:
        group = await gather(first)
        kerr = await second.tables.session_at(group["Kerr"].login, group.table_id)
        async with kerr.listen() as feed:
            await say(group["Ana"], "¿me oyes?")
            assert prose([(await next_news(feed)).seen[0].post]) == ["¿me oyes?"]
        with pytest.raises(Refusal, match="already using"), locks.unserved(make_url(url)):
            pass


def test_a_server_that_cannot_listen_says_so_and_still_bars_a_restore(
    postgres, postgres_url, start_server, tmp_path
):
    server, url = start_server("--database", postgres_url), make_url(postgres_url)
    where = "--data", server.data, "--database", postgres_url
    assert run_tirada("backup", tmp_path / "copy.db", *where).returncode == 0
    with (
        engines.opened(make_url(postgres.url("postgres"))) as cluster,
        engines.session(cluster) as administrator,
        engines.opened(url) as engine,
        engines.session(engine) as connection,
    ):
        administrator.execute(text(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false"))
        end_sessions(connection, "LISTEN%")
        eventually(lambda: "not currently accepting connections" in server.log)
        health = httpx.get(f"{server.url}/healthz", trust_env=False)
        assert (health.status_code, health.text) == (503, "the other servers cannot be heard")
        administrator.execute(text(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true"))

    assert (
        "already using" in run_tirada("restore", tmp_path / "copy.db", "--replace", *where).stderr
    )
    eventually(lambda: httpx.get(f"{server.url}/healthz", trust_env=False).status_code == 200)


async def test_no_server_starts_or_reconnects_during_a_restore(postgres_url, tmp_path):
    url = make_url(postgres_url)
    async with services_on(postgres_url, tmp_path) as services:
        await services.peers.finish()  # or its listener would be back before the restore began
        with engines.opened(url) as engine, engines.session(engine) as connection:
            end_sessions(connection)
        with locks.unserved(url):
            with pytest.raises(Refusal, match="being restored"), locks.serving(url):
                pass
            with pytest.raises(StorageFailed):
                await services.database.read(accounts.has_owner)
        assert not await services.database.read(accounts.has_owner)


async def test_resetting_a_password_leaves_checkpoints_to_the_server(tmp_path):
    await seed(None, tmp_path)
    file = tmp_path / "tirada.db"
    with closing(sqlite3.connect(file, isolation_level=None)) as server:
        server.execute("PRAGMA wal_autocheckpoint = 0")
        server.execute("INSERT INTO settings VALUES ('a long WAL', zeroblob(6000000))")
        before = file.read_bytes()

        await asyncio.to_thread(reset_password, engines.sqlite_url(file), "Ana")

        assert file.read_bytes() == before
