"""Any frame and any archive is either taken or refused, and the server goes on."""

import gzip
import json
from copy import deepcopy
from io import BytesIO
from typing import get_args

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.secrets.prying import PANELS
from tests.secrets.story import PLAYERS, Story
from tests.support.site import Table
from tests.support.tabletop import DEMO_GAMES
from tirada.language import Refusal
from tirada.server.archives import archive_check, whole_tables
from tirada.server.page.socket import frames
from tirada.table.model.records import Character, Scene

on_one_site = settings(suppress_health_check=list(HealthCheck))

AWKWARD = [
    None,
    True,
    0,
    -1,
    1,
    61,
    2**63,
    -(2**63),
    1.5,
    "",
    "x",
    "\0",
    "\ud800",
    "a" * 300,
    [],
    {},
]
any_text = st.text(st.characters(), max_size=12)  # lone surrogates too
any_json = st.recursive(
    st.sampled_from(AWKWARD) | any_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(any_text, inner, max_size=2),
    max_leaves=4,
)


def test_any_frame_is_answered_or_ignored_and_its_socket_lives_on(site):
    table = Table(site, "cthulhutech")
    [post] = table.say("Ana", "/tiro 3d10")
    ids = [post["id"], *table.state.all(Scene), *table.state.all(Character)]
    likely = [*ids, *PANELS, *(f"sheet:{id}" for id in ids), "hola", "/prob 3d10", "/ayuda"]
    value = st.sampled_from(likely) | any_text | st.sampled_from(AWKWARD) | any_json
    shaped = st.one_of(
        st.fixed_dictionaries(
            {"type": st.just(kind.__name__.lower())}
            | {it.name: value for it in msgspec.structs.fields(kind) if it.required},
            optional={it.name: value for it in msgspec.structs.fields(kind) if not it.required},
        )
        for kind in get_args(frames.FromBrowser)
    )
    socket, bystander = table.connect(table["Ana"]), table.connect(table["Kerr"])

    @settings(on_one_site, max_examples=600)
    @given((shaped | shaped | any_json).map(json.dumps) | st.binary(max_size=20))
    def send(frame):
        socket.ask(frame)
        assert socket.closed_with is None

    send()
    table.say("Marta", "Seguimos")
    assert "Seguimos" in str(bystander.ask())


def played_archive(site, game):
    table = Table(site, game, PLAYERS, spectators=["Eva"])
    table.say("Marta", "/plazo 2 d")
    Story(table, seed=0).play()
    return table, table.gm.http.get(f"{table.api}/archive").content


def places_in(node):
    """Each container in some JSON, with each of its keys."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places_in(node[key])


def packed(header, parts):
    lines = (json.dumps(each) + "\n" for each in (header, *parts, {"end": len(parts)}))
    return gzip.compress("".join(lines).encode(), 1)


def tamper(parts, random):
    """One change that leaves it well formed: a value, a field, an event or an entry."""
    with_records = [each for each in parts if '"record"' in json.dumps(each)]
    part = random.choice(random.choice([parts, with_records, with_records[-6:]]))
    node, key = random.choice(list(places_in(part)))
    # A value from under the same key elsewhere has the right type, and so gets furthest.
    kin = [it[at] for it, at in places_in(parts) if at == key and type(it[at]) is type(node[key])]
    match random.choice(["kin", "kin", "kin", "awkward", "delete", "drop", "move"]):
        case "kin" if isinstance(node[key], int):
            node[key] = random.choice([0, -1, -1000, 1000, *kin[:3]])
        case "kin":
            node[key] = deepcopy(random.choice(kin))
        case "awkward":
            node[key] = random.choice([each for each in AWKWARD if each not in (2**63, -(2**63))])
        case "delete":
            del node[key]
        case "drop":
            parts.remove(part)
        case "move":
            parts.remove(part)
            parts.insert(random.randrange(len(parts)), part)


@pytest.mark.parametrize("game", [*DEMO_GAMES, "werewolf5"])
def test_an_inconsistent_archive_is_refused_or_makes_a_table_that_opens(site, game, monkeypatch):
    async def check_here(file):
        archive_check.check(file)

    monkeypatch.setattr(
        whole_tables, "_check_apart", check_here
    )  # a process each would take minutes
    table, archive = played_archive(site, game)
    header, *honest, _ = map(json.loads, gzip.decompress(archive).splitlines())
    gm, statuses = table.gm.http, set()

    @settings(on_one_site, max_examples=25)
    @given(st.randoms(use_true_random=True))
    def bring_in(random):
        parts = deepcopy(honest)
        tamper(parts, random)
        response = gm.post("/api/v1/archives", content=packed(header, parts))
        statuses.add(response.status_code)
        if response.status_code != 201:
            assert response.json()["error"]["code"] in ("archive.damaged", "archive.newer")
            return
        id = response.json()["id"]
        for path in (f"/t/{id}", f"/api/v1/tables/{id}", f"/api/v1/tables/{id}/events"):
            assert gm.get(path).status_code == 200
        said = gm.post(f"/api/v1/tables/{id}/commands", json={"id": "a", "text": "/ooc hola"})
        assert said.status_code == 200

    bring_in()
    assert statuses == {201, 400}
    assert gm.get("/").status_code == 200
    table.say("Marta", "Seguimos")


def test_damaged_bytes_are_refused_or_harmless(site):
    table = Table(site)
    archive = table.gm.http.get(f"{table.api}/archive").content

    @settings(on_one_site, max_examples=300)
    @given(st.booleans(), st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8))
    def read(inside, where, lost, added):
        data = gzip.decompress(archive) if inside else archive
        at = int(where * len(data))
        data = data[:at] + added + data[at + lost :]
        try:
            archive_check.check(BytesIO(gzip.compress(data, 1) if inside else data))
        except Refusal as refusal:
            assert str(refusal).encode()
            verdicts.add(refusal.phrase.key)

    verdicts = set()
    read()
    assert verdicts >= {"archive.damaged", "archive.not_an_archive"}


def test_a_deadline_of_no_length_is_refused(site, caplog):
    table = Table(site)
    table.say("Marta", "/plazo 1 h\n/turnos Ana, Kerr")
    text = gzip.decompress(table.gm.http.get(f"{table.api}/archive").content)
    endless = gzip.compress(text.replace(b'"allowed":3600000', b'"allowed":0'))

    with pytest.raises(Refusal, match="damaged at line"):
        archive_check.check(BytesIO(endless))
    assert "deadline is too short" in caplog.text
