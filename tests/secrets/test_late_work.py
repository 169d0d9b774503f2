"""Work that began while a member had the right to it, and ends when they have it no more."""

from threading import Event

import httpx
import pytest

from tests.secrets.test_departures import rows_of
from tests.support.groups import PATIENCE, gather, prose, say, services_on
from tests.support.samples import picture_file
from tests.support.site import Table
from tirada.server.common import paths
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.http.downloads import Download
from tirada.server.tables.directory import Tables
from tirada.store.log import table_log
from tirada.store.people import revocation
from tirada.store.posts import history
from tirada.table.model.records import Character, Role, Scene

pytestmark = pytest.mark.anyio

LOSSES = "/expulsar Eva", "/papel Eva: jugadora"


@pytest.fixture
async def group(database_url, tmp_path):
    async with services_on(database_url, tmp_path / "data") as services:
        group = await gather(services)
        await group.seat("Eva", Role.GM)
        yield group


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_gm_never_reads_the_links_that_were_renewed_against_them(group, loss):
    room = group["Marta"]._room
    earlier = room.current
    await say(group["Marta"], loss)
    room.current = earlier  # as between a commit and the news of it

    with pytest.raises((Forbidden, NotFound)):
        await group.services.invitations.of_table(group["Eva"])


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_gm_leaves_no_link_behind_by_making_it_at_the_last_moment(group, during, loss):
    invitations, gm = group.services.invitations, group["Marta"]
    links = len(await invitations.of_table(gm))

    creating = invitations.create(group["Eva"], Role.GM)
    [end] = await during(revocation, "settle", say(gm, loss), creating)

    assert isinstance(end, Forbidden | NotFound)
    assert len(await invitations.of_table(gm)) == links


async def test_nothing_is_added_to_a_table_while_it_is_deleted(group, during):
    services, gm, ana = group.services, group["Marta"], group["Ana"]
    [post] = (await say(gm, "hola")).posts

    async def read():
        ana._room.read_marks.note(scope, post.id)
        await ana.settle_marks()

    scope = ana.scope
    ends = await during(
        table_log,
        "erase_table",
        services.tables.delete(gm, "La cripta"),
        services.pictures.upload(ana, "mapa.png", picture_file()),
        services.invitations.create(gm, Role.GM),
        ana.search("hola"),
        read(),
    )

    assert [type(each) for each in ends] == [NotFound] * 3 + [type(None)]
    assert await rows_of(group) == {"entries": 1, "past_seats": 4}


@pytest.mark.parametrize("loss", LOSSES)
async def test_an_archive_stops_when_its_reader_is_no_longer_a_gm(group, loss):
    download = group.services.archives.export(group["Eva"])
    await anext(download)
    await say(group["Marta"], loss)

    with pytest.raises((Forbidden, NotFound)):
        await anext(download)


async def test_a_slow_reader_gets_nothing_of_a_scene_after_leaving_its_cast(group):
    gm = group["Marta"]
    await say(gm, "/paralela Sótano: oculta Ana, Kerr")
    [scene] = (id for id, it in gm.state.all(Scene).items() if it.name == "Sótano")
    for name in ("Marta", "Ana", "Eva"):
        for _ in range(history.PAGE_SIZE // 2):
            [last] = (await say(group[name], "antes", scene)).posts
    reading = group["Kerr"].all_posts(scene)
    await anext(reading)

    await say(gm, "/reparto Ana", scene)
    await say(group["Eva"], f"/editar #{last.id} después", scene)

    assert set(prose([post async for post in reading])) == {"antes"}


def test_a_download_that_is_cut_short_fails_and_logs_no_traceback(site, monkeypatch, caplog):
    table = Table(site)
    eva, real = table.seat("Eva", "gm"), table_log.entries_after

    def read_after_her_removal(*arguments):
        monkeypatch.setattr(table_log, "entries_after", real)
        table.say("Marta", "/expulsar Eva")
        return real(*arguments)

    monkeypatch.setattr(table_log, "entries_after", read_after_her_removal)
    with pytest.raises(httpx.RemoteProtocolError):
        eva.http.get(f"{table.api}/archive")

    assert not any(each.exc_info for each in caplog.records)
    caplog.clear()  # of uvicorn's word that an answer was left unfinished


@pytest.mark.parametrize("what", ["archive", "chronicle"])
def test_a_download_stops_when_its_login_ends(site, monkeypatch, caplog, what):
    table = Table(site)
    table.say("Marta", "La noche cae.")
    marta, real = table["Marta"], Download.stream_response
    login = marta.login

    async def start_after_logging_out(*arguments):
        await site.services.accounts.log_out(login)
        await real(*arguments)

    monkeypatch.setattr(Download, "stream_response", start_after_logging_out)
    with pytest.raises(httpx.RemoteProtocolError):
        marta.http.get(
            f"{table.api}/archive" if what == "archive" else f"{table.path}/chronicle?part=table"
        )

    caplog.clear()


@pytest.mark.parametrize("what", ["line", "picture", "archive"])
def test_a_request_does_nothing_if_its_login_ends_before_its_body(site, monkeypatch, what):
    table, admitted = Table(site, "werewolf"), Event()
    marta, ana = table["Marta"], table.id_of(Character, "Ana")
    login, archive = marta.login, marta.http.get(f"{table.api}/archive").content
    path, body, answer = {
        "line": (f"{table.path}/import?character={ana}", b"id=1&message=/notes+Ana:+dj", "/login"),
        "picture": (f"{table.api}/pictures", picture_file(), 401),
        "archive": (f"{paths.API}/archives", archive, 401),
    }[what]
    step = "require_creator" if what == "archive" else "session_at"
    real, before = getattr(Tables, step), table.state

    def admit(*arguments):
        admitted.set()
        return real(*arguments)

    def slowly():
        yield body[:1]
        assert admitted.wait(PATIENCE)
        site.run(site.services.accounts.log_out(login))
        yield body[1:]

    monkeypatch.setattr(Tables, step, admit)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response = marta.http.post(path, content=slowly(), headers=form)

    assert response.headers.get("location", response.status_code) == answer
    assert table.state is before
