"""From the log to a browser's socket."""

import json
import socket

import pytest
from websockets.sync.client import connect

from tests.server.page.socket.talk import answers, far_end_of, feed_of, line, words
from tests.support.groups import PATIENCE
from tests.support.site import Socket
from tirada.server.live import feeds
from tirada.server.page.socket import outbound
from tirada.server.page.socket.frames import Closing
from tirada.table.model.records import Scene

FILLING = " x" * 5_000


@pytest.fixture
def sleeper(site, table):
    """Kerr's socket, which reads from the network only as it is asked for frames."""
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32_768)
    link.connect(("127.0.0.1", int(site.address.partition(":")[2])))
    address, headers = f"ws://{site.address}{table.path}/socket", table["Kerr"].headers
    with connect(address, sock=link, additional_headers=headers, max_queue=1) as connection:
        Socket(connection).greeting()
        far_end = far_end_of(site, link)
        far_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 32_768)
        yield Socket(connection)


def talk_until(table, enough):
    said = []
    while not enough():
        assert len(said) < 100, "the server never held anything back"
        said.append(f"n{len(said)}")
        table.say("Ana", said[-1] + FILLING)
    return said


def test_a_browser_that_falls_behind_and_reads_again_gets_everything_in_order(table, sleeper):
    feed = feed_of(table, "Kerr")
    for _ in range(2):
        said = talk_until(table, lambda: len(feed.waiting) >= 20)
        heard = []
        while len(words(heard)) < len(said):
            heard.append(json.loads(sleeper.connection.recv(PATIENCE)))

        assert words(heard) == said
    assert words(sleeper.ask(line("a", "despierto"))) == ["despierto"]


def test_a_browser_that_falls_too_far_behind_is_let_go_with_no_gap(table, sleeper, monkeypatch):
    monkeypatch.setattr(feeds, "MOST_WAITING", 5)

    said = talk_until(table, feed_of(table, "Kerr").ending.done)
    heard = sleeper.ask(until="the end")

    assert sleeper.closed_with == Closing.TOO_SLOW
    cursor = [frame["cursor"] for frame in heard if "cursor" in frame][-1]
    assert words(heard + table.connect(table["Kerr"], cursor=cursor).greeting()) == said


def test_a_change_of_role_reloads_that_members_page_and_any_view_of_it(table, sockets):
    marta, ana, kerr = sockets
    as_ana = table.connect(table.gm, **{"as": feed_of(table, "Ana").member_id})
    as_ana.greeting()

    marta.ask(line("a", "/papel Ana: espectadora\nluego"))

    assert words(ana.ask(until="the end") + as_ana.ask(until="the end")) == []
    assert ana.closed_with == as_ana.closed_with == Closing.RELOAD
    assert words(kerr.ask()) == ["luego"]


def test_losing_sight_of_the_scene_reloads_the_page(table):
    table.say("Marta", "/paralela Sótano: oculta Ana, Kerr")
    cellar = table.id_of(Scene, "Sótano")
    ana = table.connect(table["Ana"], scene=cellar)
    ana.greeting()

    table.say("Marta", "/reparto Kerr\nsecreto", cellar)

    assert words(ana.ask(until="the end")) == []
    assert ana.closed_with == Closing.RELOAD


def test_a_fault_in_drawing_for_one_member_closes_only_their_socket(
    table, sockets, monkeypatch, caplog
):
    marta, ana, kerr = sockets
    update, anas = outbound.Outbound._update, feed_of(table, "Ana")

    def fail_for_ana(self, news):
        if self._feed is anas:
            raise KeyError("bug")
        return update(self, news)

    monkeypatch.setattr(outbound.Outbound, "_update", fail_for_ana)
    heard = marta.ask(line("a", "hola"))

    assert answers(heard) == [("done", "a")]
    assert words(heard) == words(kerr.ask()) == ["hola"]
    assert ana.closing() == Closing.FAULT
    assert words(table.connect(table["Ana"], cursor="").greeting()) == ["hola"]
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [KeyError]
    caplog.clear()
