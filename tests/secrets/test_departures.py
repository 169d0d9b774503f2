"""Members who are removed or demoted, and tables that are deleted."""

import pytest
from sqlalchemy import func, select

from tests.support.groups import ADDRESS, PASSWORD, gather, say, services_on
from tests.support.samples import picture_file
from tirada.language import Language, Refusal
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.live.feeds import Ending
from tirada.server.live.rooms import Rooms
from tirada.store.db import schema
from tirada.table.model.records import Role

pytestmark = pytest.mark.anyio


@pytest.fixture
async def group(database_url, tmp_path):
    async with services_on(database_url, tmp_path / "data") as services:
        yield await gather(services)


async def links_of(gm, services):
    return {it.token: it for it in await services.invitations.of_table(gm)}


async def test_a_removed_member_cannot_come_back_by_a_link_that_they_hold(group):
    invitations = group.services.invitations
    await invitations.create(group["Marta"], Role.GM)
    held = await links_of(group["Marta"], group.services)

    await say(group["Marta"], "/expulsar Ana")

    for token in held:
        with pytest.raises(NotFound):
            await invitations.accept(token, group["Ana"].login, "Otra")
        with pytest.raises(NotFound):
            await invitations.sign_up(token, "Otra", PASSWORD, Language.ENGLISH, ADDRESS)
    renewed = await links_of(group["Marta"], group.services)
    assert sorted(it.role for it in renewed.values()) == sorted(it.role for it in held.values())
    assert await invitations.accept(next(iter(renewed)), group["Ana"].login, "Otra")


async def test_only_the_links_that_give_more_than_a_member_keeps_are_renewed(group):
    gm, services = group["Marta"], group.services
    await group.seat("Eva", Role.SPECTATOR)
    for name in ("Luz", "Sol"):
        await group.seat(name, Role.GM)

    async def renewed_by(change):
        before = await links_of(gm, services)
        await change
        after = await links_of(gm, services)
        return {it.role for token, it in before.items() if token not in after}

    assert await renewed_by(group["Kerr"].leave()) == set()
    assert await renewed_by(say(gm, "/papel Eva: jugadora")) == set()
    assert await renewed_by(say(gm, "/papel Luz: jugadora")) == {Role.GM}
    assert await renewed_by(say(gm, "/papel Ana: espectadora")) == {Role.GM, Role.PLAYER}
    assert await renewed_by(group["Sol"].leave()) == set(Role)


async def test_a_removed_gm_loses_the_links_to_an_imported_tables_seats(group):
    services = group.services
    archive = services.archives.export(group["Marta"])
    table_id = await services.archives.import_table(group["Marta"].login, archive)
    gm = await services.tables.session_at(group["Marta"].login, table_id)
    seats = await links_of(gm, services)
    link = await services.invitations.create(gm, Role.GM)
    await services.invitations.accept(link.token, group["Ana"].login, "Luz")

    await say(gm, "/expulsar Luz")

    now = await links_of(gm, services)
    assert {it.member_id for it in now.values()} > {it.member_id for it in seats.values()}
    assert not set(now) & set(seats)


async def rows_of(group):
    tables = [
        it for it in (*schema.metadata.sorted_tables, schema.search_words) if "table_id" in it.c
    ]

    def count(connection):
        counting = select(func.count())
        counts = {
            it.name: connection.scalar(counting.where(it.c.table_id == group.table_id))
            for it in tables
        }
        return {name: rows for name, rows in counts.items() if rows}

    return await group.services.database.read(count)


async def test_a_gm_deletes_a_table_by_its_name_and_no_other_is_touched(group):
    tables, gm, ana = group.services.tables, group["Marta"], group["Ana"]
    other = await tables.create(gm.login, "La cripta", "generic")
    picture = await group.services.pictures.upload(ana, "mapa.png", picture_file())
    [post] = (await say(ana, f"/imagen img:{picture} el mapa")).posts
    ana.mark_read(post.id)
    await ana.settle_marks()
    await ana.search("mapa")
    before = await rows_of(group)
    with pytest.raises(Forbidden):
        await tables.delete(ana, "La cripta")
    with pytest.raises(Refusal, match="La cripta"):
        await tables.delete(gm, "La")
    assert await rows_of(group) == before

    async with ana.listen() as feed:
        await tables.delete(gm, " la  CRIPTA")
        assert await feed.ended() is Ending.REMOVED

    assert await rows_of(group) == {"entries": 1, "past_seats": 3}
    assert [it.id for it in await tables.overview(gm.login)] == [other]
    for attempt in (say(gm, "hola"), tables.session_at(gm.login, group.table_id)):
        with pytest.raises(NotFound):
            await attempt


@pytest.mark.parametrize("lines_missed", [0, 3])
async def test_another_server_learns_that_a_table_is_gone(
    postgres_url, tmp_path, monkeypatch, lines_missed
):
    monkeypatch.setattr(Rooms, "_hear", lambda *_: None)
    monkeypatch.setattr(Rooms, "_look_for_what_was_missed", lambda *_: None)
    async with (
        services_on(postgres_url, tmp_path) as here,
        services_on(postgres_url, tmp_path) as there,
    ):
        group = await gather(here)
        ana = await there.tables.session_at(group["Ana"].login, group.table_id)
        async with ana.listen() as feed:
            for _ in range(lines_missed):
                await say(group["Marta"], "hola")
            await here.tables.delete(group["Marta"], "La cripta")

            with pytest.raises(Refusal) as refused:
                await say(ana, "¿Sigue ahí la mesa?")
            assert refused.value.phrase.key == "access.not_a_member"
            await ana._room.refresh()

            assert await feed.ended() is Ending.REMOVED
        with pytest.raises(NotFound):
            await say(ana, "¿Hola?")
        assert await rows_of(group) == {"entries": 1, "past_seats": 3}
