"""Each limit refuses by name, on a real `tirada serve` whose memory is capped."""

import asyncio
import gzip
import json
import resource
import sys
from contextlib import ExitStack
from uuid import uuid4

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.groups import PATIENCE, gather, services_on
from tests.support.samples import picture_file
from tests.support.servers import Server, eventually
from tests.support.site import Socket
from tests.support.tabletop import DEMO_GAMES
from tirada.server.live.subscribers import MOST_CONNECTIONS
from tirada.server.page.socket.frames import Closing

MEGABYTE = 1024 * 1024
MOST_MEMORY = 512 * MEGABYTE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")


async def seed(data):
    async with services_on(None, data) as services:
        group = await gather(services, players=())
        login = group["Marta"].login
        tables = {game: await services.tables.create(login, game, game) for game in DEMO_GAMES}
        return await group.token_of("Marta"), tables | {"flood": group.table_id}


class Client:
    def __init__(self, server, http, tables):
        self.server, self.http, self.tables = server, http, tables

    def say(self, table, text):
        """It waits out the rate limit, which a few lines at the other limits use up."""
        line = {"id": uuid4().hex, "text": text}
        path = f"/api/v1/tables/{self.tables[table]}/commands"

        def taken():
            answer = self.http.post(path, json=line)
            return answer.status_code != 429 and answer

        return eventually(taken)

    def connect(self, table):
        url = f"ws://127.0.0.1:{self.server.port}/t/{self.tables[table]}/socket"
        headers = {"Authorization": self.http.headers["Authorization"]}
        return connect(url, additional_headers=headers, proxy=None)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    data = tmp_path_factory.mktemp("limits") / "data"
    token, tables = asyncio.run(seed(data))
    server = Server(data).start()
    # Its workers inherit the cap.
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=server.url, headers=headers, timeout=120, trust_env=False) as http:
        yield Client(server, http, tables)
    assert server.stop() == 0
    assert "Traceback" not in server.log, server.log


def reason(response, status=400):
    """With no separators in its numbers."""
    assert response.status_code == status, response.text
    return response.json()["error"]["message"].replace(",", "")


def nested(depth):
    return f"/suma {'(' * depth}1d6{')' * depth}"


@pytest.mark.parametrize(
    ("game", "allowed", "refused", "named"),
    [
        ("generic", "a" * 20_000, ["a" * 20_001, "/me a\n" * 30_000], "20000"),
        ("generic", "/suma 1d6" + "+1" * 248, ["/suma 1d6" + "+1" * 249], "500"),
        ("generic", nested(20), [nested(21), nested(240)], "20"),
        ("generic", "/suma 1000d6", ["/suma 1001d6", "/suma 600d6+600d6"], "1000"),
        ("generic", "/suma 9d6!", ["/suma 999d6!>=2", "/suma 999999999999d6"], "1000"),
        ("generic", "/suma 9d6rr1", ["/suma 9d1000000rr<=999999"], "1000"),
        ("generic", "/suma d1000000", ["/suma d1000001", "/prob d99999999999"], "1000000"),
        ("generic", "/prob 100d100kh10", ["/prob 1000d1000000kh500"], "100d100kh10"),
        ("cthulhutech", "/tiro 1000d10+5", ["/tiro 1001d10+5"], "1000"),
        ("cthulhutech", "/prob 60d10+5", ["/prob 61d10+5", "/prob 1000d10+5"], "60"),
        ("werewolf", "/tiro 1000", ["/tiro 1001", "/tiro 999999999"], "1000"),
        ("werewolf", "/prob 100", ["/prob 101", "/prob 1000 especialidad"], "100"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_line_at_a_limit_is_taken_and_one_past_it_is_refused(
    client, game, allowed, refused, named
):
    assert client.say(game, allowed).status_code == 200
    for text in refused:
        assert named in reason(client.say(game, text)), text[:40]


def zeros(megabytes, start=b""):
    """With no length told beforehand."""
    yield start
    for _ in range(megabytes):
        yield bytes(MEGABYTE)


def test_a_file_over_5_mb_is_refused_however_it_is_sent(client):
    table = client.tables["werewolf"]
    pictures = f"/api/v1/tables/{table}/pictures"
    at_the_limit = picture_file().ljust(25 * MEGABYTE, b"\0")
    with client.connect("werewolf") as connection:
        client.say("werewolf", "/pnj Guardia")
        panel = Socket(connection).ask({"type": "watch", "panel": "characters"})[-1]
    character = panel["regions"]["panel"].split('"sheet:')[1].split('"')[0]
    sheet = f"/t/{table}/import?character={character}"

    assert client.http.post(pictures, content=at_the_limit).status_code == 201
    for content in (at_the_limit + b"\0", zeros(40)):
        assert "25 MB" in reason(client.http.post(pictures, content=content), 413)
    for size in (5 * MEGABYTE + 1, 20 * MEGABYTE):
        response = client.http.post(sheet, files={"file": ("ficha.txt", b"a" * size)})
        assert (response.status_code, "5 MB" in response.text) == (413, True)


def upload(client, file):
    return client.http.post(f"/api/v1/tables/{client.tables['generic']}/pictures", content=file)


@pytest.mark.parametrize(
    ("format", "options"),
    [("PNG", {}), ("GIF", {}), ("WEBP", {"method": 0}), ("JPEG", {"progressive": True})],
)
def test_a_small_file_that_holds_a_huge_picture_is_refused(client, format, options):
    bomb = picture_file(format, (7200, 7200), "L", **options)
    assert "50 megapixels" in reason(upload(client, bomb), 413)


@pytest.mark.parametrize(("format", "mode"), [("PNG", "RGBA"), ("JPEG", "RGB")])
def test_a_phones_50_megapixels_are_taken(client, format, mode):
    assert upload(client, picture_file(format, (8192, 6144), mode)).status_code == 201


def test_an_archive_is_streamed_and_refused_past_500_mb(client):
    assert "500 MB" in reason(client.http.post("/api/v1/archives", content=zeros(501)), 413)
    assert not list(client.server.data.glob("tmp*"))


def test_an_archive_that_would_fill_the_memory_or_hang_the_server_is_refused(client):
    client.say("cthulhutech", "/pnj Coloso: Fuerza 9")
    archive = client.http.get(f"/api/v1/tables/{client.tables['cthulhutech']}/archive").content
    header = gzip.decompress(archive).splitlines(keepends=True)[0]
    one_long_line = gzip.compress(header) + gzip.compress(b" " * MEGABYTE) * 1000
    text = gzip.decompress(archive)
    many_dots = (
        gzip.compress(text.replace(b'"strength":9', b'"strength":%d' % rating))
        for rating in (10**12, -(10**9))
    )

    for data in (one_long_line, *many_dots):
        assert "damaged" in reason(client.http.post("/api/v1/archives", content=data))


def test_a_burst_of_30_commands_is_taken_and_then_they_are_slowed(client):
    with client.connect("flood") as connection:
        lines = ({"type": "send", "id": f"n{number}", "text": "/ayuda r"} for number in range(300))
        answers = [it for it in Socket(connection).ask(*lines) if it["type"] in ("done", "refused")]

    assert [each["type"] for each in answers[:30]] == ["done"] * 30
    assert {each["message"] for each in answers if each["type"] == "refused"} == {
        "Too fast: the limit is 30 commands in a burst, and then 5 a second."
        " A long message, or one with many dice, counts as several."
    }
    # Not final, since it may be a resend whose first copy another server is storing.
    assert all(each["retry"] for each in answers if each["type"] == "refused")
    eventually(lambda: client.say("flood", "hola").status_code == 200)


def test_a_frame_over_a_megabyte_closes_only_its_socket(client):
    with client.connect("generic") as flooding, client.connect("generic") as other:
        with pytest.raises(ConnectionClosed):
            flooding.send(json.dumps({"type": "send", "id": "a", "text": "a" * 2 * MEGABYTE}))
            while True:
                flooding.recv(PATIENCE)
        assert Socket(other).greeting()


def test_a_member_has_only_so_many_connections(client):
    table = client.tables["flood"]
    cursor = client.http.get(f"/api/v1/tables/{table}").json()["cursor"]
    with ExitStack() as stack:

        def another():
            return Socket(stack.enter_context(client.connect("flood")))

        sockets = [another() for _ in range(MOST_CONNECTIONS)]
        assert all(socket.greeting() for socket in sockets)
        assert another().closing() == Closing.TOO_MANY
        waiting = client.http.get(f"/api/v1/tables/{table}/events?cursor={cursor}&wait=1")
        assert f"{MOST_CONNECTIONS} connections" in reason(waiting, 429)
        sockets[0].close()
        eventually(lambda: another().greeting())
