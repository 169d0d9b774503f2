"""Starting, stopping and looking after real servers."""

import asyncio
import re
import socket
from itertools import product

import httpx
import pytest

from tests.support.groups import ADDRESS, PASSWORD, PATIENCE, services_on
from tests.support.seeding import command, events, said, seed
from tests.support.servers import Server, run_tirada
from tests.support.tabletop import DEMO_GAMES
from tirada.server.hosting.listening import origin_of

pytestmark = pytest.mark.anyio


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def refusal_of(*arguments):
    done = run_tirada(*arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    return done.stderr


def test_a_server_prints_its_links_keeps_its_data_to_itself_and_stops_cleanly(server):
    assert f"Tirada is at {server.url}" in server.log
    assert server.owner_link.startswith(f"{server.url}/setup/")
    assert (server.data / "tirada.db").stat().st_mode & 0o077 == 0
    assert "already using" in refusal_of("serve", "--data", server.data, "--port", 0)

    assert server.stop() == 0
    assert not (server.data / "tirada.db-wal").exists()


def test_a_link_to_a_database_in_use_gets_no_second_server(server, tmp_path):
    link = tmp_path / "link.db"
    link.symlink_to(server.data / "tirada.db")
    where = "--data", tmp_path / "other", "--database", f"sqlite:///{link}"

    assert "already using" in refusal_of("serve", *where, "--port", 0)


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://Mesa.example:443/", "https://mesa.example"),
        ("https://ñu.example:8443", "https://xn--u-qga.example:8443"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_public_address_is_spelt_as_a_browser_would(typed, origin):
    assert origin_of(typed) == origin


def test_one_browser_is_logged_in_to_two_servers_on_a_host(server, tmp_path):
    demo = Server(tmp_path / "demo", "--demo").start()
    try:
        with httpx.Client(trust_env=False) as browser:

            def logged_in():
                return [browser.get(each.url).status_code == 200 for each in (server, demo)]

            marta = {"name": "Marta", "password": PASSWORD}
            browser.post(server.owner_link, data=marta)
            browser.post(re.findall(r"Play: +(\S+)", demo.log)[0])
            browser.post(f"{server.url}/login", data=marta)
            assert logged_in() == [True, True]
            browser.post(f"{server.url}/logout")
            assert logged_in() == [False, True]
            browser.post(f"{demo.url}/logout")
            assert not browser.cookies
    finally:
        demo.stop()


def test_a_demo_link_gets_a_newcomer_rolling_at_once(start_server):
    server = start_server("--demo")
    links = re.findall(r"Play: +(\S+)", server.log)
    assert len(links) == len(DEMO_GAMES)

    for link, language in product(links, ("es", "en")):
        with httpx.Client(base_url=server.url, headers={"Accept-Language": language}) as guest:
            table = guest.post(link).headers["location"].replace("/t/", "/api/v1/tables/")
            assert guest.get(table).json()["my_turn"]
            answer = guest.post(f"{table}/commands", json={"id": "a", "text": "/responder"})
            assert any(post["rolls"] for post in answer.json()["posts"])

    server.stop()
    assert re.findall(r"Play: +(\S+)", server.start().log) == links * 2


def test_what_cannot_be_served_is_refused_clearly(data, tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"postgresql://ana:hunter2@127.0.0.1:{deaf.getsockname()[1]}/tirada"
        cases = [
            (("--workers", 2), "SQLite takes a single process"),
            (("--port", taken.getsockname()[1]), "is in use"),
            (("--database", "mysql://127.0.0.1/tirada"), "postgresql://"),
            (("--database", nowhere), "ana:***@"),
            (("--public-url", "https://example.org/tirada"), "no path"),
            (("--data", tmp_path / "file/data"), "Cannot write"),
            (("--data", tmp_path / "file"), "a folder is needed"),
        ]
        for flags, reason in cases:
            message = refusal_of("serve", "--data", data, "--port", 0, *flags)
            assert reason in message
            assert "hunter2" not in message


def test_what_is_no_backup_is_called_by_its_name(data, tmp_path):
    (tmp_path / "La cripta.tirada").touch()
    for name, reason in (("typo.db", "There is no file"), ("La cripta.tirada", "is one table")):
        assert reason in refusal_of("restore", tmp_path / name, "--data", data)


async def test_a_killed_server_comes_back_as_it_was(database_url, data, start_server, client_for):
    seeded = await seed(database_url, data)
    server = start_server("--database", database_url)
    marta, kerr = (client_for(server, seeded.tokens[name]) for name in ("Marta", "Kerr"))
    await command(marta, seeded.path, "/turnos Ana, Kerr\n/siguiente")
    roll = await command(kerr, seeded.path, "/tiro 20d100", "roll")
    log = await events(kerr, seeded.path)

    server.kill()
    server.start()

    assert await command(kerr, seeded.path, "/tiro 20d100", "roll") == roll
    assert await events(kerr, seeded.path) == log
    assert (await kerr.get(seeded.path)).json()["my_turn"]


async def test_a_stopping_server_tells_those_who_wait(data, start_server, client_for):
    seeded = await seed(None, data)
    server = start_server()
    ana = client_for(server, seeded.tokens["Ana"])
    cursor = (await ana.get(seeded.path)).json()["cursor"]
    waiting = asyncio.create_task(events(ana, seeded.path, cursor, wait=PATIENCE))
    await command(ana, seeded.path, "/prob 2d6")

    assert await asyncio.to_thread(server.stop) == 0

    with pytest.raises(httpx.HTTPStatusError, match="503"):
        await waiting


async def test_a_password_reset_ends_live_connections(data, start_server, client_for):
    seeded = await seed(None, data)
    ana = client_for(start_server(), seeded.tokens["Ana"])
    cursor = (await ana.get(seeded.path)).json()["cursor"]
    waiting = asyncio.create_task(events(ana, seeded.path, cursor, wait=PATIENCE))

    done = await asyncio.to_thread(run_tirada, "reset-password", "ana", "--data", data)

    with pytest.raises(httpx.HTTPStatusError, match="401"):
        await waiting
    async with services_on(None, data) as services:
        assert await services.accounts.log_in("Ana", done.stdout.split()[-1], ADDRESS)
    assert "Did you mean Ana?" in refusal_of("reset-password", "Anna", "--data", data)


async def test_a_backup_taken_during_play_is_restored(
    database_url, data, tmp_path, start_server, client_for
):
    seeded = await seed(database_url, data)
    where, backup = ("--data", data, "--database", database_url), tmp_path / "backup.db"
    server = start_server("--database", database_url)
    ana, lines = client_for(server, seeded.tokens["Ana"]), ["antes"]
    await command(ana, seeded.path, "antes")

    backing_up = asyncio.create_task(asyncio.to_thread(run_tirada, "backup", backup, *where))
    while not backing_up.done():
        await asyncio.sleep(0.2)
        lines.append(f"línea {len(lines)}")
        await command(ana, seeded.path, lines[-1])
    await command(ana, seeded.path, "después")

    assert "Stop it first" in refusal_of("restore", backup, "--replace", *where)
    server.stop()
    assert run_tirada("restore", backup, "--replace", *where).returncode == 0
    server.start()
    restored = await said(ana, seeded.path)
    assert restored
    assert restored == lines[: len(restored)]


async def test_a_server_moves_from_sqlite_to_postgres(postgres_url, data, start_server, client_for):
    seeded = await seed(None, data)
    old = start_server()
    ana = client_for(old, seeded.tokens["Ana"])
    roll, log = (
        await command(ana, seeded.path, "/tiro 20d100", "roll"),
        await events(ana, seeded.path),
    )
    old.stop()

    assert run_tirada("move", postgres_url, "--data", data).returncode == 0

    ana = client_for(start_server("--database", postgres_url), seeded.tokens["Ana"])
    assert await command(ana, seeded.path, "/tiro 20d100", "roll") == roll
    assert await events(ana, seeded.path) == log
    await command(ana, seeded.path, "ya en PostgreSQL")
    assert await said(ana, seeded.path) == ["ya en PostgreSQL"]
