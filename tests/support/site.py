"""The real application on a loopback port, in a thread, and the people who use it.

Tests reach it over HTTP and WebSockets. They look inside only to make accounts, to list its
routes, and to learn the ids that a prying member would have to guess.
"""

import asyncio
import json
from contextlib import ExitStack, contextmanager
from itertools import count
from threading import Thread

import httpx
import uvicorn
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.groups import PATIENCE
from tests.support.servers import eventually
from tirada.bridges.running import with_bridges
from tirada.language import Language
from tirada.server.accounts.logins import register
from tirada.server.app import create_app
from tirada.server.common import paths
from tirada.server.common.options import Options
from tirada.server.common.sources import new_id, new_secret
from tirada.server.hosting.listening import listen
from tirada.server.http.requests import SESSION_COOKIE
from tirada.server.running import UVICORN_SETTINGS
from tirada.store.db import engines, folders
from tirada.store.maintenance import upgrades
from tirada.store.people.accounts import Account
from tirada.table.model.records import TABLE, Campaign

_numbers = count()


@contextmanager
def running_site(folder, database=None):
    url = engines.database_url(database, folder)
    folders.create_folder(folder)
    upgrades.upgrade(url, folder)
    options = Options(url.render_as_string(False), str(folder), push_to_loopback=True)
    app = with_bridges(create_app(options))
    server = uvicorn.Server(uvicorn.Config(app, **UVICORN_SETTINGS | {"log_config": None}))
    loop = asyncio.new_event_loop()
    with listen("127.0.0.1", 0) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=loop.run_until_complete, args=[server.serve([listener])])
        thread.start()
        try:
            eventually(lambda: server.started)
            with httpx.HTTPTransport(verify=False) as transport:
                yield Site(app, loop, address, transport, server)
        finally:
            server.should_exit = True
            thread.join()
            loop.close()


class Site:
    def __init__(self, app, loop, address, transport, server):
        self.connections = server.server_state.connections
        self.app = app
        self.services = app.state.services
        self.address = address
        self.transport = transport
        self.sockets = ExitStack()
        self._loop = loop

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(PATIENCE)

    def person(self, name, **rights):
        """Logged in, with no password to hash."""
        account = Account(new_id(), f"{name} {next(_numbers)}", Language.ENGLISH, **rights)
        secret = new_secret()

        async def create():
            await self.services.database.write(register, account, None, secret)

        self.run(create())
        return Person(self, name, secret)


class Person:
    def __init__(self, site, name, secret=None):
        self.site, self.name, self.secret = site, name, secret
        self.headers = {"Cookie": f"{SESSION_COOKIE}={secret}"} if secret else {}
        self.http = httpx.Client(
            base_url=f"http://{site.address}",
            headers=self.headers,
            transport=site.transport,
            timeout=PATIENCE,
            trust_env=False,
        )

    @property
    def login(self):
        return self.site.run(self.site.services.accounts.login_for(self.secret))

    def as_bot(self):
        """The same account, by an API token."""
        token = self.site.run(self.site.services.accounts.create_token(self.login, "tests"))
        bot = Person(self.site, self.name)
        bot.headers = bot.http.headers = {"Authorization": f"Bearer {token}"}
        return bot


class Table:
    """Marta is its GM."""

    def __init__(self, site, game="generic", players=("Ana", "Kerr"), spectators=()):
        self.site = site
        self.gm = site.person("Marta", may_create=True)
        self.people = {"Marta": self.gm}
        created = self.gm.http.post("/", data={"name": "La cripta", "game": game})
        self.path = created.headers["location"]
        self.id = self.path.rpartition("/")[2]
        self.api = f"{paths.API}/tables/{self.id}"
        self._session = site.run(site.services.tables.session_at(self.gm.login, self.id))
        for role, names in (("player", players), ("spectator", spectators)):
            for name in names:
                self.seat(name, role)

    def __getitem__(self, name):
        return self.people[name]

    @property
    def state(self):
        return self._session.state

    @property
    def scene(self):
        return self.state.all(Campaign)[TABLE].scene

    def id_of(self, kind, name):
        return next(each.id for each in self.state.all(kind).values() if each.name == name)

    def invitations(self):
        return self.site.run(self.site.services.invitations.of_table(self._session))

    def link(self, role):
        if not any(each.role == role for each in self.invitations()):
            self.gm.http.post(f"{self.path}/invitations", data={"role": role})
        return next(paths.invitation(it.token) for it in self.invitations() if it.role == role)

    def seat(self, name, role):
        person = self.people[name] = self.site.person(name)
        assert person.http.post(self.link(role), data={"name": name}).status_code == 303
        return person

    def attempt(self, person, text, scene=None):
        line = {"id": f"line{next(_numbers)}", "text": text, "scene": scene}
        return person.http.post(f"{self.api}/commands", json=line)

    def say(self, name, text, scene=None):
        """The posts that it made."""
        response = self.attempt(self[name], text, scene)
        assert response.status_code == 200, f"{name}: {text}: {response.text}"
        return response.json()["posts"]

    def upload(self, name, data):
        response = self[name].http.post(f"{self.api}/pictures", content=data)
        return response.raise_for_status().json()["id"]

    def connect(self, person, **query):
        url = httpx.URL(f"ws://{self.site.address}{self.path}/socket", params=query)
        opening = connect(str(url), additional_headers=person.headers, proxy=None, max_queue=None)
        return Socket(self.site.sockets.enter_context(opening))


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.closed_with = None

    def ask(self, *frames, until="pong"):
        """Send those frames and a ping. Gives all that came, up to the pong or the closing."""
        heard = []
        try:
            for frame in (*frames, {"type": "ping"}):
                self.connection.send(json.dumps(frame) if isinstance(frame, dict) else frame)
        except ConnectionClosed:
            pass  # what came before the closing can still be read
        try:
            while not {"pong", until} <= {frame["type"] for frame in heard}:
                heard.append(json.loads(self.connection.recv(PATIENCE)))
        except ConnectionClosed as closed:
            self.closed_with = closed.rcvd and closed.rcvd.code
        return [frame for frame in heard if frame["type"] != "pong"]

    def greeting(self):
        return self.ask(until="presence")

    def closing(self):
        self.ask(until="the end")
        return self.closed_with

    def close(self):
        self.connection.close()
