"""The HTTP API and the guards, on a real server."""

import asyncio
import re
import sys
from pathlib import Path

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.support.groups import PATIENCE
from tests.support.samples import picture_file
from tests.support.seeding import command, events, seed
from tests.support.servers import Server

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
async def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("api") / "data"
    seeded = await seed(None, data)
    server = Server(data).start()
    yield server, seeded
    server.stop()
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def server(site):
    return site[0]


@pytest.fixture
def table(site):
    return f"/tables/{site[1].table_id}"


@pytest.fixture
def api(site, client_for):
    return {name: client_for(site[0], token) for name, token in site[1].tokens.items()}


async def test_a_command_sent_twice_rolls_once_and_is_read_from_a_cursor(api, table):
    [listed] = (await api["Ana"].get("/tables")).json()
    cursor = (await api["Kerr"].get(table)).json()["cursor"]

    answers = [await command(api["Ana"], table, "/tiro 20d100 (suerte)", "a") for _ in range(2)]
    await command(api["Ana"], table, "/susurro Marta: secreto")
    news = await events(api["Kerr"], table, cursor)

    assert (listed["name"], listed["role"]) == ("La cripta", "player")
    assert answers[0] == answers[1]
    assert news["events"] == [{"new": True, "post": answers[0]["posts"][0]}]
    assert await events(api["Kerr"], table, news["cursor"]) == {**news, "events": []}


async def test_waiting_for_events_is_not_woken_by_a_secret(api, table):
    cursor = (await api["Kerr"].get(table)).json()["cursor"]
    waiting = asyncio.create_task(events(api["Kerr"], table, cursor, wait=PATIENCE))
    await command(api["Marta"], table, "/pnj Sombra: oculto")
    assert "16.7" in (await command(api["Marta"], table, "/prob 2d6"))["reply"]
    await command(api["Marta"], table, "amanece")

    assert [event["post"]["text"] for event in (await waiting)["events"]] == ["amanece"]


async def test_every_described_route_needs_a_login_and_a_seat(server, api, table, client_for):
    nobody, forged = client_for(server), client_for(server, "tirada_forged")
    described = (await nobody.get("/openapi.json")).json()["paths"]
    reference = (await nobody.get("/docs")).text

    assert len(described) == 13
    assert "//" not in reference
    for pattern, methods in described.items():
        path = pattern.replace("/tables/{table}", table)
        for method in methods:
            assert f"{method.upper()} /api/v1{pattern}" in reference
            assert (await nobody.request(method, path)).status_code == 401
            assert (await forged.request(method, path)).status_code == 401
            if "{table}" in pattern:
                assert (await api["Sol"].request(method, path)).status_code == 404


async def test_bad_requests_get_a_reason(api, table):
    ana, commands = api["Ana"], f"{table}/commands"
    as_json = {"Content-Type": "application/json"}
    cases = [
        (ana.post(commands, json={"id": "b", "text": "/tirp 1d6"}), 400, "/tiro"),
        (ana.post(commands, json={"text": "hola"}), 400, "body.id"),
        (ana.post(commands, content=b"{", headers=as_json), 400, "JSON"),
        (ana.post(commands, content=b"[" * 99_000, headers=as_json), 400, "not valid"),
        (ana.post(commands, content=rb'{"id":"b","text":"\ud800"}', headers=as_json), 400, ""),
        (ana.post(commands, json={"id": "b", "text": "a" * 20_001}), 400, "20"),
        (ana.post(commands, json={"id": "b", "text": "a" * 300_000}), 413, "256 kB"),
        (ana.post(f"{table}/pictures?name=a.png", content=bytes(26 << 20)), 413, "a.png"),
        (ana.get(f"{table}/events?cursor=nowhere"), 404, "cursor"),
        (ana.get(f"{table}/events?wait=nan"), 400, "wait"),
        (ana.get(f"{table}/archive"), 403, "GM"),
        (ana.get("/nowhere"), 404, "no such route"),
    ]
    for request, status, reason in cases:
        response = await request
        assert response.status_code == status, response.text
        assert reason in response.json()["error"]["message"]


async def test_a_refusal_suggests_whole_lines(api, table):
    typed = {"id": "misspelt", "text": "/susurro Marta: /tirp 1d6"}
    refused = await api["Ana"].post(f"{table}/commands", json=typed)
    first = refused.json()["error"]["suggestions"][0]

    assert first == {"spelling": "/tiro", "line": "/susurro Marta: /tiro 1d6"}
    [post] = (await command(api["Ana"], table, first["line"]))["posts"]
    assert (len(post["rolls"]), post["secret"]) == (1, True)


async def test_another_site_can_neither_post_nor_open_a_socket(server, api, table):
    line = {"id": "origin", "text": "hola"}
    for headers in (
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        response = await api["Ana"].post(f"{table}/commands", json=line, headers=headers)
        assert response.json()["error"]["code"] == "server.foreign_origin"
    own = await api["Ana"].post(f"{table}/commands", json=line, headers={"Origin": server.url})
    assert own.status_code == 200

    with pytest.raises(InvalidStatus):
        await connect(server.url.replace("http", "ws"), origin="http://socket.test", proxy=None)
    assert "Refused a request from 'http://socket.test'" in server.log


async def test_answers_are_compressed_and_carry_the_security_headers(api):
    headers = (await api["Ana"].get("/docs")).headers

    assert headers["content-encoding"] == "gzip"
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


async def test_pictures_and_archives_travel_as_raw_bodies(server, api, table):
    uploaded = (await api["Ana"].post(f"{table}/pictures", content=picture_file())).json()
    assert (await api["Kerr"].get(server.url + uploaded["url"])).status_code == 404
    await command(api["Ana"], table, f"/imagen img:{uploaded['id']}")
    picture = await api["Kerr"].get(server.url + uploaded["url"])
    assert picture.headers["content-type"] == "image/webp"

    archive = await api["Marta"].get(f"{table}/archive")
    copy = f"/tables/{(await api['Marta'].post('/archives', content=archive.content)).json()['id']}"

    assert "La%20cripta.tirada" in archive.headers["content-disposition"]
    assert await events(api["Marta"], copy) == await events(api["Marta"], table)
    assert (await api["Marta"].get(f"{copy}/pictures/{uploaded['id']}")).content == picture.content


async def test_the_log_names_routes_and_holds_no_secret(site, api, table):
    server, seeded = site
    await command(api["Ana"], table, "/susurro Marta: confidencia")
    async with httpx.AsyncClient() as visitor:
        await visitor.get(f"{server.url}/join/{seeded.invitation}")
        await visitor.get(f"{server.url}/join/{seeded.invitation}/mistyped")

    assert "/tables/{table}/commands 200" in server.log
    for secret in ("confidencia", seeded.invitation, *seeded.tokens.values()):
        assert secret not in server.log


async def test_the_manuals_bot_answers(site, api, table):
    server, seeded = site
    manual = (Path(__file__).parents[3] / "docs/api.md").read_text()
    [source] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len([line for line in source.splitlines() if line]) <= 10
    cursor = (await api["Ana"].get(table)).json()["cursor"]

    arguments = [server.url, seeded.table_id, seeded.tokens["Kerr"]]
    bot = await asyncio.create_subprocess_exec(sys.executable, "-c", source, *arguments)
    try:
        rolls = []
        async with asyncio.timeout(PATIENCE):
            while not rolls:
                # The bot hears only what is said after it has started.
                await command(api["Ana"], table, "/ooc oráculo, ¿llueve?")
                await asyncio.sleep(0.3)
                news = await events(api["Ana"], table, cursor)
                rolls = [it["post"] for it in news["events"] if it["post"]["rolls"]]
    finally:
        bot.kill()
        await bot.wait()

    assert rolls[0]["author"] == "Kerr"
