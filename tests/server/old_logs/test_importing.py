"""Logs going into a table and out of it, on each database."""

import asyncio

import pytest
from sqlalchemy import select

from tests.support import old_logs as samples
from tests.support.groups import ADDRESS, PASSWORD, prose, say
from tests.support.old_logs import FOUNDRY_USERS, bring, once
from tirada.language import Refusal
from tirada.server.erasure.account_removal import Wishes
from tirada.server.old_logs import importer
from tirada.store.db import schema
from tirada.store.log import old_logs
from tirada.table.model.old_logs import OldLog
from tirada.table.model.records import Scene

pytestmark = pytest.mark.anyio


def long_log(count):
    return samples.discord(
        [samples.discord_message(n, "Ana", f"gaviota {n}") for n in range(count)]
    )


async def past(session):
    return [post async for post in session.all_posts() if post.imported]


async def stored(group, word):
    def count(connection):
        tables = *schema.metadata.sorted_tables, schema.search_words
        return sum(word in str(row) for it in tables for row in connection.execute(select(it)))

    return await group.services.database.read(count)


async def copy_of(group):
    archives, gm = group.services.archives, group["Marta"]
    archive = b"".join([chunk async for chunk in archives.export(gm)])
    return await group.services.tables.session_at(
        gm.login, await archives.import_table(gm.login, once(archive))
    )


async def test_secrets_stay_with_their_readers_and_nothing_is_news(group):
    ana, kerr = group["Ana"], group["Kerr"]
    cursor, unread, missed = await ana.cursor(), await ana.unread(), await ana.missed()
    assert await bring(group, samples.FOUNDRY, FOUNDRY_USERS) == 6

    assert len(prose(await past(group["Marta"]))) == 6
    public = ["La niebla & el faro.", "Sigilo\n🎲 1d20 + 3 (14) = 17", "¿Subo, @Ana?"]
    assert prose(await past(kerr)) == public
    assert prose(await past(ana)) == [*public[:2], "Es una trampa", public[2]]
    roll = (await past(ana))[1]
    assert (roll.at, roll.author_name, roll.speaker.name) == (samples.AT + 60_000, "Ana", "Bruma")
    assert [len((await it.search("trampa")).posts) for it in (ana, kerr)] == [1, 0]
    assert not (await ana.search("ciega")).posts
    own = [data async for _, data in group.services.own_data._files(ana.login)]
    assert b"Sigilo" in own[0] and b"ciega" not in own[0]

    assert (await ana.unread(), await ana.missed()) == (unread, missed)
    assert not (await ana.changes_since(cursor)).seen
    assert not await stored(group, "mention")
    assert await past(await copy_of(group)) == await past(group["Marta"])


async def test_an_imported_scene_is_only_read(group):
    await bring(group, samples.FOUNDRY_TEXT, for_gms=True)
    assert await past(group["Ana"]) == []
    scene = group["Marta"].state.get(Scene, (await past(group["Marta"]))[0].scene)
    assert (await say(group["Marta"], f'/escena "{scene.name}"')).go_to == scene.id
    for line in ("/ooc Hola", "/reparto abierta todos"):
        with pytest.raises(Refusal, match="imported log"):
            await say(group["Marta"], line, scene.id)


async def test_a_log_comes_in_once_and_goes_out_whole(group):
    gm = group["Marta"]
    await say(gm, "Hoy hay gaviotines")
    assert await bring(group, long_log(300), {0: "Ana"}) == 300
    before = gm.state
    assert await bring(group, long_log(300)) == 0
    assert gm.state is before
    assert await bring(group, long_log(302)) == 2
    edited, removed, *_ = await past(gm)
    await say(group["Ana"], f"/editar #{edited.id} gaviota parda", edited.scene)
    await say(gm, f"/borrar #{removed.id}", removed.scene)
    assert await bring(group, long_log(302)) == 0

    for id in list(gm.state.all(OldLog)):
        await group.services.old_logs.take_out(gm, id)
    assert await past(gm) == []
    assert not await stored(group, "gaviota")
    assert prose((await gm.search("gaviot")).posts) == ["Hoy hay gaviotines"]
    assert await past(await copy_of(group)) == []
    assert await bring(group, long_log(3)) == 3


async def test_a_failure_halfway_leaves_nothing(group):
    def fail(stage, done, total):
        if stage == "storing" and done > 250:
            raise Refusal("storage.failed")

    with pytest.raises(Refusal):
        await bring(group, long_log(600), on_progress=fail)
    with pytest.raises(Refusal, match="cut short"):
        await bring(group, long_log(600)[:-500])
    assert not await stored(group, "gaviota")
    assert not group["Marta"].state.all(OldLog)


async def test_what_a_crash_leaves_is_unseen_and_then_erased(group, monkeypatch):
    def crash(stage, done, total):
        if stage == "storing":
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        await bring(group, long_log(600), on_progress=crash)
    await group.services.old_logs.clear_abandoned()
    assert await stored(group, "gaviota")
    assert not (await group["Marta"].search("gaviota")).posts
    assert await past(await copy_of(group)) == []
    with pytest.raises(Refusal, match="Another log"):
        await bring(group, long_log(3))

    monkeypatch.setattr(importer, "ABANDONED_AFTER", -1)
    await group.services.old_logs.clear_abandoned()
    assert not await stored(group, "gaviota")
    assert await group.services.database.read(old_logs.unsettled) == []


async def test_deleting_an_account_erases_its_imported_words_and_name(group):
    await bring(group, samples.FOUNDRY, {2: "Kerr"})
    removal = group.services.account_removal
    await removal.remove_own(group["Kerr"].login, PASSWORD, ADDRESS, Wishes(True, {}))
    assert not await stored(group, "Subo")
    assert "Kerr" not in str(await past(group["Marta"]))
    assert await bring(group, samples.FOUNDRY) == 0
