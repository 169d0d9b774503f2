"""The socket and the routes as a program meets them, with no browser."""

import json
from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.site import Table
from tirada.server.page.socket.frames import Closing

PATIENCE = 30
_ids = count()


class Client:
    def __init__(self, table, person):
        self._table, self._person = table, person
        self.http, self.table = person.http, table.path

    def connect(self, **query):
        self.socket = self._table.connect(self._person, **query).connection
        return self

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def until(self, *kinds):
        """Every frame up to one of those kinds."""
        frames = []
        while not frames or frames[-1]["type"] not in kinds:
            frames.append(json.loads(self.socket.recv(PATIENCE)))
        return frames

    def say(self, text, id=None):
        self.send(type="send", id=id or f"line{next(_ids)}", text=text)
        frames = self.until("done", "refused")
        assert frames[-1]["type"] == "done", frames[-1]
        return frames + self.news()

    def news(self):
        self.send(type="ping")
        return self.until("pong")[:-1]

    def closing(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.until()
        return closed.value.rcvd.code


@pytest.fixture
def group(site):
    table = Table(site, "cthulhutech")
    clients = [Client(table, person) for person in table.people.values()]
    for each in clients:
        each.connect().until("presence")
    for each in clients:
        each.news()
    return clients


def posts_in(frames):
    return [post for frame in frames for post in frame.get("posts", ())]


def test_a_broken_frame_is_answered_and_the_table_goes_on(group):
    marta, ana, _ = group
    broken = (
        "",
        "hello",
        b"\xff\xfe",
        "[" * 100_000,
        '{"type": "dance"}',
        '{"type": "send", "id": 7, "text": "x"}',
        '{"type": "send", "id": "a", "text": "\\ud800"}',
        '{"type": "send", "id": "a", "text": "x", "other": ' + "[" * 100_000,
    )
    for frame in broken:
        ana.socket.send(frame)
        [answer] = ana.until("refused")
        assert "could not read" in answer["message"]
    ana.send(type="watch", panel="nowhere")
    assert ana.until("refused")[-1]["message"] == "There is no such panel."
    assert marta.news() == []
    assert len(posts_in(ana.say("Still here"))) == 1


@pytest.mark.parametrize("panel", ["sheet", "characters", "turns", "desk"])
def test_a_secret_sends_nothing_to_those_outside_it(group, panel):
    marta, ana, kerr = group
    kerr.send(type="watch", panel=panel)
    kerr.send(type="complete")
    assert [list(frame["regions"]) for frame in kerr.news()] == [["panel"], ["completions"]]
    ana.say("/whisper gm: I take the key")
    ana.say("/private 3d10+5 dif 12")
    ana.say("/blind Perception")
    marta.say("/npc Lurker: hidden, Strength 9")
    marta.say("/as Lurker: /roll Strength")
    marta.say("/ask Ana: private Perception dif 8")
    marta.say("/parallel Cellar: hidden Ana")
    assert kerr.news() == []


def test_a_line_sent_again_is_posted_once_and_catching_up_brings_it(group):
    _, ana, kerr = group
    cursor = next(frame["cursor"] for frame in kerr.say("Back soon") if "cursor" in frame)
    kerr.socket.close()
    ana.news()
    [rolled] = posts_in(ana.say("/roll 4d10+5", id="once"))
    assert posts_in(ana.say("/roll 4d10+5", id="once")) == []
    assert posts_in(kerr.connect(cursor=cursor).until("presence")) == [rolled]
    assert kerr.connect(cursor="unknown").closing() == Closing.RELOAD


def test_a_change_of_role_removal_and_logging_out_end_the_socket(group):
    marta, ana, kerr = group
    marta.say("/role Ana: spectator")
    assert ana.closing() == Closing.RELOAD
    marta.say("/kick Kerr")
    assert kerr.closing() == Closing.SHUT_OUT
    assert kerr.connect().closing() == Closing.SHUT_OUT
    assert ana.connect(**{"as": "anyone"}).closing() == Closing.SHUT_OUT
    marta.http.post("/logout")
    assert marta.closing() == Closing.SHUT_OUT


def test_pages_refuse_in_words(group):
    _, ana, _ = group
    for path, status in (
        (f"{ana.table}/invitations", 403),
        (f"{ana.table}?as=anyone", 403),
        (f"{ana.table}?post=nothing", 404),
        (f"{ana.table}?latest=perhaps", 400),
        (f"{ana.table}/posts", 400),
        ("/people", 403),
        ("/t/nowhere", 404),
        ("/static/1/nothing.js", 404),
    ):
        response = ana.http.get(path)
        assert (response.status_code, 'id="problem"' in response.text) == (status, True), path


def test_logging_in_never_leads_to_another_site(group):
    _, ana, _ = group
    for wish in ("//example.org", "https://example.org", "/\\example.org", "/\t/example.org"):
        assert ana.http.get("/login", params={"next": wish}).headers["location"] == "/"
    assert ana.http.get("/login", params={"next": "/account"}).headers["location"] == "/account"
