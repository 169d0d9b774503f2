"""Nobody receives what they may not see, and those who may see it do."""

import json
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.secrets.prying import PANELS, Clues, frames_text, pry
from tests.secrets.story import EVERYONE, PLAYERS, Story
from tests.support.samples import Browser
from tests.support.site import Table
from tests.support.tabletop import DEMO_GAMES


@pytest.fixture
def push_service():
    """What each browser was sent, by the name in its endpoint."""
    pytest.importorskip("pywebpush", reason="the push extra is not installed")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            service.received[self.path[1:]].append(body)
            self.send_response(201)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        service.received = defaultdict(list)
        Thread(target=service.serve_forever, args=[0.01]).start()
        yield service
        service.shutdown()


class Witness:
    """A member who hears all that is sent their way while the story is played."""

    def __init__(self, table, person, push_service):
        self._name, self._push_service, self._browser = person.name, push_service, Browser()
        endpoint = f"http://127.0.0.1:{push_service.server_port}/{person.name}"
        p256dh, auth = self._browser.keys
        subscription = {"endpoint": endpoint, "p256dh": p256dh, "auth": auth}
        person.http.post("/account/push", data=subscription).raise_for_status()
        bot = person.as_bot()  # whose sockets do not hold its member's notices back
        self._sockets = [table.connect(bot) for _ in PANELS]
        for socket, panel in zip(self._sockets, PANELS, strict=True):
            socket.ask({"type": "watch", "panel": panel}, {"type": "complete"})

    def heard(self):
        notices = [
            json.dumps(self._browser.read(it)) for it in self._push_service.received[self._name]
        ]
        live = frames_text(frame for socket in self._sockets for frame in socket.ask())
        # The call to a scene is heard on joining its cast, even by one who later leaves it.
        calls = [each for each in notices if "a part in another scene" in each]
        others = [each for each in notices if each not in calls]
        return {"live": {(): live + "".join(calls)}, "push": {(): "".join(others)}}


def places_with(marker, found):
    return {
        channel: next(asked for asked, text in attempts.items() if marker in text)
        for channel, attempts in found.items()
        if any(marker in text for text in attempts.values())
    }


@pytest.mark.parametrize(
    ("unhurried_site", "seed", "game"),
    [*(("sqlite", *each) for each in enumerate(DEMO_GAMES)), ("postgres", 1, "werewolf")],
    indirect=["unhurried_site"],
    scope="module",
)
def test_each_secret_reaches_its_readers_and_nobody_else(site, push_service, seed, game):
    table = Table(site, game, PLAYERS, spectators=["Eva"])
    witnesses = {name: Witness(table, table[name], push_service) for name in EVERYONE}

    say = table.say

    def say_and_tell(*line):
        """At once, while each notice still holds."""
        posts = say(*line)
        site.run(site.services.sender.drain())
        return posts

    table.say = say_and_tell
    story = Story(table, seed)
    story.play()

    clues = Clues(table, story.posts, story.pictures)
    heard = {name: witness.heard() for name, witness in witnesses.items()}
    found = {name: heard[name] | pry(table, table[name], clues) for name in EVERYONE}
    faults = []
    for secret in story.secrets:
        for name, everything in found.items():
            places = places_with(secret.marker, everything)
            if name in secret.saw_it and name not in secret.readers:
                places.pop("live", None)
            if name == secret.wrote_it:
                del places["/account/data"]
            if name not in secret.readers and places:
                faults.append(f"{name} got {secret.what}: {places}")
            elif name in secret.readers and (missing := set(secret.channels) - set(places)):
                faults.append(f"{name} did not get {secret.what} from {missing}")
    assert not faults, "\n".join(faults)
    [hidden] = (each for each in story.secrets if each.what == "a hidden scene's id")
    assert any(hidden.marker in heard[name]["push"][()] for name in PLAYERS)
