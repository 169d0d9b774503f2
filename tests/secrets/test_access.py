"""Who may do what, for every route, socket frame and command that the application declares."""

from typing import get_args

import pytest
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from tests.secrets.prying import text_of
from tests.support.groups import PASSWORD
from tests.support.notebooks import Pages, zipped
from tests.support.samples import picture_file
from tests.support.site import Person, Table
from tests.support.tabletop import DEMO_GAMES
from tirada.games import GAMES
from tirada.language import Language, say
from tirada.server.common.sources import new_id
from tirada.server.page.socket import frames
from tirada.server.page.socket.frames import Closing
from tirada.table.model.records import Campaign, Character, Member, Scene
from tirada.table.model.rule_book import Rule

pytestmark = pytest.mark.parametrize(
    "unhurried_site", ["sqlite", "postgres"], indirect=True, scope="module"
)

# Each group takes in the ones above it, apart from the server's owner, who has no seat.
OWNER = {"owner"}
GM = {"gm"}
PLAYERS = GM | {"player"}
MEMBERS = PLAYERS | {"spectator"}
CREATORS = GM | OWNER | {"another gm"}
ACCOUNTS = MEMBERS | CREATORS | {"stranger", "removed"}
ANYONE = ACCOUNTS | {"nobody"}

T, API = "/t/{table_id}", "/api/v1/tables/{table}"
ROUTES = {
    "GET /healthz": ANYONE,
    "GET /static/{version}/{name}": ANYONE,
    "GET /service-worker.js": ANYONE,
    "GET /setup/{token}": set(),
    "POST /setup/{token}": set(),
    "GET /login": ANYONE,
    "POST /login": set(),  # with a wrong password
    "GET /join/{token}": ANYONE,
    "GET /": ACCOUNTS,
    "POST /": CREATORS,
    "GET /account": ACCOUNTS,
    "POST /account/preferences": ACCOUNTS,
    "POST /account/password": ACCOUNTS,
    "POST /account/tokens": ACCOUNTS,
    "POST /account/tokens/revoke": ACCOUNTS,
    "POST /account/push": ACCOUNTS,
    "DELETE /account/push": ACCOUNTS,
    "GET /account/notices": ACCOUNTS,
    "POST /account/notices": ACCOUNTS,
    "POST /account/notices/test": ACCOUNTS,
    "POST /account/notices/email": ACCOUNTS,
    "POST /account/notices/remove": ACCOUNTS,
    "POST /account/notices/code": ACCOUNTS,
    "POST /account/device": ACCOUNTS,
    "GET /forgot": ANYONE,
    "POST /forgot": ANYONE,
    # With an invitation's token, which is none of these.
    **{
        f"{method} /{page}/{{token}}": set()
        for method in ("GET", "POST")
        for page in ("recover", "device", "confirm", "unsubscribe")
    },
    "GET /server": OWNER,
    "POST /server/mail": OWNER,
    "POST /server/mail/test": OWNER,
    "POST /server/bots": OWNER,
    "POST /server/bots/test": OWNER,
    "POST /people/{account_id}/link": OWNER,
    "GET /account/data": ACCOUNTS,
    "GET /account/delete": ACCOUNTS,
    "GET /people": OWNER,
    "GET /people/{account_id}/delete": OWNER,
    "POST /people": OWNER,
    f"GET {T}": MEMBERS,
    f"GET {T}/posts": MEMBERS,
    f"GET {T}/posts/{{post_id}}": MEMBERS,
    f"GET {T}/posts/{{post_id}}/text": MEMBERS,
    f"POST {T}/preview": MEMBERS,
    f"GET {T}/search": MEMBERS,
    f"GET {T}/chronicle": MEMBERS,
    f"GET {T}/notebook": MEMBERS,
    f"GET {T}/notebook/new": PLAYERS,
    f"POST {T}/notebook/preview": PLAYERS,
    f"GET {T}/notebook/{{page}}": MEMBERS,
    f"GET {T}/notebook/{{page}}/preview": MEMBERS,
    f"GET {T}/notebook/{{page}}/edit": PLAYERS,
    f"GET {T}/notebook/{{page}}/versions": MEMBERS,
    f"GET {API}/pages": MEMBERS,
    f"GET {API}/page-names": MEMBERS,
    f"POST {API}/pages": PLAYERS,
    f"GET {API}/pages/{{page}}": MEMBERS,
    f"PATCH {API}/pages/{{page}}": PLAYERS,
    f"DELETE {API}/pages/{{page}}": PLAYERS,
    f"GET {API}/pages/{{page}}/versions": MEMBERS,
    f"DELETE {API}/pages/{{page}}/versions": PLAYERS,
    f"GET {API}/notebook": MEMBERS,
    f"POST {API}/notebook": PLAYERS,
    f"GET {T}/import": PLAYERS,
    f"POST {T}/import": PLAYERS,
    f"POST {T}/draft": MEMBERS,
    f"GET {T}/game": GM,
    f"POST {T}/game": GM,
    f"GET {T}/game.toml": GM,
    f"GET {T}/logs": GM,
    f"POST {T}/logs": GM,
    f"POST {T}/logs/preview": GM,
    f"POST {T}/logs/remove": GM,
    f"GET {T}/library": GM,
    f"POST {T}/library": GM,
    f"GET {T}/library.json": GM,
    "GET /t/{table_id}/sheets/{character_id}.json": PLAYERS,
    f"GET {T}/invitations": GM,
    f"POST {T}/invitations": GM,
    f"POST {T}/invitations/revoke": GM,
    f"GET {T}/bridges": MEMBERS,
    f"POST {T}/bridges": GM,
    f"POST {T}/bridges/unlink": GM,
    f"GET {T}/delete": GM,
    f"GET {T}/leave": GM,
    f"SOCKET {T}/socket": MEMBERS,
    "GET /api/v1/openapi.json": ANYONE,
    "GET /api/v1/docs": ANYONE,
    "GET /api/v1/docs.css": ANYONE,
    "GET /api/v1/tables": ACCOUNTS,
    f"GET {API}": MEMBERS,
    f"POST {API}/commands": MEMBERS,
    f"GET {API}/events": MEMBERS,
    f"POST {API}/pictures": PLAYERS,
    f"GET {API}/pictures/{{picture}}": MEMBERS,
    f"GET {API}/archive": GM,
    "POST /api/v1/archives": CREATORS,
    f"POST {T}/delete": GM,
    f"POST {T}/leave": MEMBERS,
    "POST /join/{token}": ANYONE,
    "POST /logout": ANYONE,
    "POST /account/name": ACCOUNTS,
    "POST /account/delete": ACCOUNTS,
    "POST /people/{account_id}/delete": OWNER,
}
# They are given nowhere to call, so they refuse even those whom they admit.
_CALL_OUTSIDE = {
    *("POST /account/push", "POST /account/notices/test", "POST /account/notices/email"),
    *("POST /server/mail", "POST /server/mail/test", "POST /server/bots", "POST /server/bots/test"),
    *("POST /account/notices/code", f"POST {T}/bridges"),
}
_CHANGE_WHO_IS_WHO = list(ROUTES)[-7:]

FOR_SPECTATORS = {"odds", "ooc", "whisper", "as", "edit", "scene", "rule", "sheet", "help"}
FOR_SPECTATORS |= {"remove", "reply", "map"}
FOR_THE_GM = {
    *("creature", "defined.initiative"),
    *("ask", "turns", "parallel", "cast", "story", "episode", "deadline", "npc", "hide"),
    *("show", "character", "retire", "undo", "role", "kick", "task", "copy", "lock"),
    *("unlock", "xp", "damage", "heal", "combat", "forecast", "overrule", "stress"),
    *("condition", "approve", "rest", "clock", "counter"),
    *("ct.dramatic", "ct.strike", "ct.mech", "ct.skill", "ct.fear", "ct.insanity"),
    *("ww.moon", "ww.restore", "ww.death", "ww.skill"),
    *("ww.renown", "ww.pack", "ww.gauntlet", "ww.delirium", "ww.manoeuvre"),
}


def declared_routes(app, prefix=""):
    for route in iter_route_contexts(app.routes):
        if isinstance(route.original_route, Mount):
            yield from declared_routes(route.original_route.app, route.path)
        else:
            methods = set(route.methods or ["SOCKET"]) - {"HEAD"}
            yield from (f"{method} {prefix}{route.path_format}" for method in methods)


def everyone_at(table):
    site = table.site
    removed = table.seat("Sol", "player")
    table.say("Marta", "/expulsar Sol")
    return {
        "nobody": Person(site, "Nadie"),
        "stranger": site.person("Luz"),
        "removed": removed,
        "another gm": Table(site, players=()).gm,
        "owner": site.person("Inés", is_owner=True),
        "spectator": table.seat("Eva", "spectator"),
        "player": table["Ana"],
        "gm": table.gm,
    }


class Walk:
    """A table, and for each route a request that is in order but for who makes it."""

    def __init__(self, site, game="cthulhutech"):
        self.table = table = Table(site, game)
        self.people = everyone_at(table)
        picture = table.upload("Ana", picture_file())
        post, _ = table.say("Ana", f"Mirad\n/imagen img:{picture}")
        self._archive = table.gm.http.get(f"{table.api}/archive").content
        self._character = table.id_of(Character, "Ana")
        self._leaver = site.person("Pepe").login.account
        self._in_path = {
            **dict.fromkeys(("table", "table_id"), table.id),
            **dict.fromkeys(("character", "character_id"), self._character),
            "post_id": post["id"],
            "picture": picture,
            "token": table.link("spectator").rpartition("/")[2],
            "account_id": self._leaver.id,
            "version": "1",
            "name": "table.js",
        }

    def request(self, route, person):
        method, pattern = route.split()
        query = {"scene": self.table.scene, "words": "mirad", "character": self._character}
        name = "La cripta" if route.endswith("delete") else f"Otra {person.name}"
        form = {"name": name, "password": PASSWORD, "new": PASSWORD}
        form |= {"game": "generic", "posts": "keep"}
        if route == "POST /account/name":
            form["name"] = f"Otra {new_id()}"
        elif route == "POST /people/{account_id}/delete":
            form["name"] = self._leaver.name
        elif route == "POST /account/delete" and person.secret:
            form |= {f"heir:{id}": "nobody" for id in self._tables_of(person)}
        form |= {"label": "bot", "role": "gm", "allowed": "false", "text": "Fuerza 3"}
        if route == f"POST {T}/library":
            form["text"] = "Poder;Nivel\nBruma;1"
        elif route == f"POST {T}/game":
            form["text"] = 'es = "Cenizas"'
        body = {
            f"POST {API}/commands": {"json": {"id": "walk", "text": "/ooc hola"}},
            f"POST {API}/pictures": {"content": picture_file()},
            f"POST {API}/pages": {"json": {"title": new_id()}},
            f"PATCH {API}/pages/{{page}}": {"json": {"kind": "clue"}},
            f"POST {API}/notebook": {"content": zipped({f"{new_id()}.md": "Pista"})},
            "POST /api/v1/archives": {"content": self._archive},
        }.get(route, {"data": form} if method == "POST" else {})
        return person.http.request(method, pattern.format(**self._in_path), params=query, **body)

    def _tables_of(self, person):
        return [each["id"] for each in person.http.get("/api/v1/tables").json()]

    def admits(self, route, person):
        if route.startswith("SOCKET"):
            return bool(self.table.connect(person).greeting())
        if "{page}" in route:
            self._in_path["page"] = Pages(self.table, "Ana").create(new_id(), audience="everyone")
        before = self.table.state
        response = self.request(route, person)
        to_login = response.headers.get("location", "").startswith("/login")
        to_login &= "deleted" not in response.headers.get("location", "")
        if response.status_code in (401, 403, 404) or (to_login and route != "POST /logout"):
            assert self.table.state is before, route
            is_seated = person in self.table.people.values() and person.name != "Sol"
            assert is_seated or "La cripta" not in text_of(response), route
            return False
        assert response.status_code < 400 or route in _CALL_OUTSIDE, (route, response.text)
        return True

    def admitted_to(self, route):
        return {role for role, person in self.people.items() if self.admits(route, person)}


def test_every_route_has_its_rule_here(site):
    assert set(declared_routes(site.app)) == set(ROUTES)


def test_each_route_admits_only_those_it_is_for(site):
    walk = Walk(site)
    found = {route: walk.admitted_to(route) for route in ROUTES if route not in _CHANGE_WHO_IS_WHO}
    walk = Walk(site, "pbta")
    found |= {route: walk.admitted_to(route) for route in ROUTES if f"{T}/game" in route}
    for route in _CHANGE_WHO_IS_WHO:
        walk = Walk(site)
        if route.endswith("leave"):
            walk.table.say("Marta", "/papel Kerr: máster")
        found[route] = walk.admitted_to(route)

    assert found == ROUTES


def test_only_a_gm_borrows_a_view(site):
    table = Table(site)
    people, kerr = everyone_at(table), {"as": table.id_of(Member, "Kerr")}
    for role, person in people.items():
        for path in (table.path, f"{table.path}/posts", f"{table.path}/chronicle"):
            query = {**kerr, "scene": table.scene, "part": "table", "bookkeeping": True}
            response = person.http.get(path, params=query)
            assert (response.status_code == 200) == (role == "gm"), (role, path)
        assert bool(table.connect(person, **kerr).greeting()) == (role == "gm")


def test_each_frame_does_only_what_its_sender_may(site):
    table = Table(site)
    people = everyone_at(table)
    [post] = table.say("Kerr", "hola")
    sent = {
        frames.Send: ({"id": "line", "text": "Avanzo"}, "done", PLAYERS),
        frames.Preview: ({"id": "odds", "text": "/prob 2d6"}, "previewed", MEMBERS),
        frames.Watch: ({"panel": "characters"}, "update", MEMBERS),
        frames.Complete: ({}, "update", MEMBERS),
        frames.Read: ({"post": post["id"]}, None, MEMBERS),
        frames.Type: ({}, None, MEMBERS),
        frames.Cancel: ({}, None, MEMBERS),
        frames.Ping: ({}, None, MEMBERS),
    }
    assert set(sent) == set(get_args(frames.FromBrowser))
    watcher = table.connect(table["Kerr"])
    watcher.greeting()

    for role, person in people.items():
        for kind, (fields, answer, allowed) in sent.items():
            socket = table.connect(person.as_bot() if role in ACCOUNTS else person)
            socket.greeting()
            awaited = answer if answer and role in allowed else "pong"
            heard = socket.ask({"type": kind.__name__.lower(), **fields}, until=awaited)
            kinds = {frame["type"] for frame in heard}
            if role not in MEMBERS:
                assert (heard, socket.closed_with) == ([], Closing.SHUT_OUT), (role, kind)
            else:
                assert ("refused" in kinds) == (role not in allowed), (role, kind)
            socket.close()
        seen = [frame["type"] for frame in watcher.ask()]
        assert ("update" in seen, "typing" in seen) == (role in PLAYERS, role in MEMBERS), role


def test_a_borrowed_view_neither_speaks_nor_reads_for_its_member(site):
    table = Table(site)
    [post] = table.say("Ana", "hola")
    watcher = table.connect(table["Ana"])
    borrowed = table.connect(table.gm, **{"as": table.id_of(Member, "Kerr")})
    borrowed.greeting(), watcher.greeting()
    unread = table["Kerr"].http.get(table.api).json()["unread"]

    [answer] = borrowed.ask(
        {"type": "send", "id": "line", "text": "Soy Kerr"},
        {"type": "type"},
        {"type": "read", "post": post["id"]},
    )

    assert (answer["type"], watcher.ask()) == ("refused", [])
    assert table["Kerr"].http.get(table.api).json()["unread"] == unread == 1


@pytest.mark.parametrize("game", [*DEMO_GAMES, "fate"])
def test_each_command_is_refused_to_those_it_is_not_for(site, game):
    table = Table(site, game)
    people = everyone_at(table)
    turned_away = {"access.gm_only", "access.spectator", "server.no_such_table"}
    turned_away |= {"account.log_in_first", "server.unseated.removed"}

    def admitted_to(text):
        errors = {role: table.attempt(it, text).json().get("error") for role, it in people.items()}
        return {role for role, it in errors.items() if not it or it["code"] not in turned_away}

    for command in GAMES[game].commands:
        expected = MEMBERS if command.key in FOR_SPECTATORS else PLAYERS
        expected = GM if command.key in FOR_THE_GM else expected
        assert admitted_to(f"/{command.spanish[0]}") == expected, command.key


@pytest.mark.parametrize("game", [*DEMO_GAMES, "fate"])
def test_no_commands_example_lets_anyone_touch_what_is_not_theirs(site, game):
    """The examples are about Ana, Bruno, Guardia and Muro, and Kerr plays none of them."""
    table = Table(site, game, ("Ana", "Bruno", "Kerr"), spectators=["Eva"])
    table.say("Marta", "/pnj Guardia")
    if game == "cthulhutech":
        table.say("Marta", "/mecha Muro: Integridad 9\n/pilotar Ana: Muro")
    theirs = {each.id for each in table.state.all(Character).values() if each.name != "Kerr"}
    [post] = table.say("Ana", "hola")
    picture = table.upload("Kerr", picture_file())
    examples = [
        say(command.text("example"), Language.SPANISH)
        .replace("#a1b2", f"#{post['id']}")
        .replace("img:a1b2", f"img:{picture}")
        for command in GAMES[game].commands
        if command.key != "ct.drama"  # hindering someone else is what it is for
    ]

    def records(ids=None):
        every = (each for by_id in table.state.records.values() for each in by_id.values())
        return [each for each in every if ids is None or each.id in ids]

    def settings():
        return [table.state.all(kind) for kind in (Campaign, Member, Rule, Scene)]

    for example in examples:
        for text in (example, f"/como Ana: {example}", f"/susurro Kerr: {example}"):
            before = records()
            posts = table.attempt(table["Eva"], text).json().get("posts", ())
            assert records() == before, text
            assert all(each["kind"] == "off_topic" for each in posts), text
            before = records(theirs), settings()
            posts = table.attempt(table["Kerr"], text).json().get("posts", ())
            assert (records(theirs), settings()) == before, text
            assert all(each["character"] in (None, "Kerr") for each in posts), text
            assert post["id"] not in [each["id"] for each in posts], text
