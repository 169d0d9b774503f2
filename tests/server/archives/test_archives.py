import gzip
import re
from io import BytesIO

import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from tests.support.groups import ADDRESS, PASSWORD, gather, owner_of, prose, say, services_on
from tests.support.samples import picture_file
from tests.support.tabletop import DEMO_GAMES
from tirada.games.demo import demo_for
from tirada.language import Language, Refusal
from tirada.server.archives import archive_check, whole_tables
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.common.sources import now
from tirada.store import StorageFailed
from tirada.store.db import schema
from tirada.store.log import imports, table_log
from tirada.store.posts import search

pytestmark = pytest.mark.anyio


async def exported(services, session):
    return b"".join([chunk async for chunk in services.archives.export(session)])


async def imported(services, login, archive):
    async def chunks():
        for start in range(0, len(archive), 1000):
            yield archive[start : start + 1000]

    return await services.archives.import_table(login, chunks())


async def rows_kept(services):
    kept = schema.tables, schema.entries, schema.posts, schema.pictures, schema.invitations
    counts = [select(func.count()).select_from(table) for table in kept]
    return await services.database.read(lambda it: [it.scalar(count) for count in counts])


@pytest.fixture
async def archive(group):
    picture = await group.services.pictures.upload(group["Ana"], "mapa.png", picture_file())
    [draft] = (await say(group["Ana"], "borrador")).posts
    for line in (f"/editar #{draft.id} en limpio", f"/imagen img:{picture}", "/secreta 3d6"):
        await say(group["Ana"], line)
    for line in ("/susurro Ana: solo para ti", "/turnos Ana, Kerr", "/siguiente", "/deshacer"):
        await say(group["Marta"], line)
    return await exported(group.services, group["Marta"])


async def test_an_imported_table_leaves_its_first_search_nothing_to_index(group, archive):
    table_id = await imported(group.services, group["Marta"].login, archive)
    assert not await group.services.database.write(search.index_some, table_id)


async def test_a_table_moves_unchanged_and_its_members_take_their_seats_back(
    group, archive, tmp_path
):
    async with services_on(None, tmp_path / "elsewhere") as there:
        owner = await owner_of(there, "Luz")
        gm = await there.tables.session_at(owner, await imported(there, owner, archive))
        assert gm.member == group["Marta"].member
        assert await exported(there, gm) == archive

        links = {it.member_id: it.token for it in await there.invitations.of_table(gm)}
        assert set(links) == {group["Ana"].member.id, group["Kerr"].member.id}
        link = links[group["Ana"].member.id]
        secret, _ = await there.invitations.sign_up(
            link, "Ana", PASSWORD, Language.SPANISH, ADDRESS
        )
        ana = await there.tables.session_at(await there.accounts.login_for(secret), gm.table_id)

        assert await ana.history(group.scene) == await group["Ana"].history(group.scene)
        assert prose((await ana.search("solo")).posts) == ["solo para ti"]
        assert (await say(ana, "/siguiente")).posts
        with pytest.raises(NotFound):
            await there.invitations.welcome(link)


@pytest.mark.parametrize("game", DEMO_GAMES)
async def test_each_games_records_survive_an_archive(game, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS", limits.Rate(burst=1000, interval=1))
    async with services_on(None, tmp_path) as services:
        group = await gather(services, game, players=("Ana",))
        gm, demo = group["Marta"], demo_for(DEMO_GAMES[game], Language.SPANISH)
        for line in (*demo.lines, *demo.welcome("Ana")):
            await say(gm, line)
        await say(group["Ana"], "/responder")

        table_id = await imported(services, gm.login, await exported(services, gm))

        assert (await services.tables.session_at(gm.login, table_id)).state == gm.state


async def test_only_a_gm_exports_and_only_a_creator_imports(group, archive):
    with pytest.raises(Forbidden):
        await exported(group.services, group["Ana"])
    with pytest.raises(Forbidden):
        await imported(group.services, group["Ana"].login, archive)


async def test_a_damaged_archive_is_refused_and_nothing_of_it_is_kept(group, archive):
    text = gzip.decompress(archive)
    lines = text.splitlines(keepends=True)
    damaged = [
        b"".join(lines[:4] + lines[5:]),
        b"".join([*lines[:3], lines[2], *lines[4:]]),
        b"".join([*lines[:-2], b'{"end":%d}\n' % (len(lines) - 3)]),
        text + lines[1],
        text.replace(b'"role":"gm"', b'"role":"player"'),
        text.replace(b'"type":"prose"', b'"type":"poem"'),
        text.replace(b"member.joined", b"no.such.phrase"),
        text.replace(b"image/webp", b"text/html"),
        text.replace(group.scene.encode(), b"<script>"),
        re.sub(rb'"at":\d+', b'"at":99999999999999999', text),
        lines[0] + b"[" * 100_000 + b"\n",
        lines[0] + b" " * 20_000_000 + b"\n",
    ]
    cases = [(gzip.compress(each, 1), "damaged at line") for each in damaged] + [
        (archive[:-20], "lacks its end"),
        (gzip.compress(b"".join(lines[:-1])), "lacks its end"),
        (gzip.compress(text.replace(b'"tirada_archive":1', b'"tirada_archive":2')), "newer"),
        (text, "not a Tirada"),
        (b"", "not a Tirada"),
    ]
    before = await rows_kept(group.services)

    for data, reason in cases:
        with pytest.raises(Refusal, match=reason):
            archive_check.check(BytesIO(data))
    with pytest.raises(Refusal, match="damaged at line"):
        await imported(group.services, group["Marta"].login, cases[0][0])

    assert await rows_kept(group.services) == before


async def test_an_import_that_the_database_fails_is_taken_back(group, archive, monkeypatch):
    def fail(*_):
        raise OperationalError("", None, OSError("the disk is full"))

    before = await rows_kept(group.services)
    monkeypatch.setattr(table_log, "create_table", fail)

    with pytest.raises(StorageFailed):
        await imported(group.services, group["Marta"].login, archive)

    assert await rows_kept(group.services) == before


async def test_what_a_killed_import_left_is_erased_a_day_later(group, archive, monkeypatch):
    services, login = group.services, group["Marta"].login
    await imported(services, login, archive)
    before = await rows_kept(services)
    with monkeypatch.context() as killed:  # before its last step, and with no chance to clean up
        killed.setattr(whole_tables, "_open_for_play", lambda *_: None)
        await imported(services, login, archive)

    await services.database.write(imports.erase_abandoned, now())
    assert await rows_kept(services) > before
    await services.database.write(imports.erase_abandoned, now() + imports.ABANDONED_AFTER + 1)
    assert await rows_kept(services) == before
