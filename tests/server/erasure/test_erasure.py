"""What was removed is in none of the bytes that the server keeps or gives out."""

import asyncio
import gzip
import json
import random
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image
from sqlalchemy import text

from tests.support.groups import ADDRESS, PASSWORD, PATIENCE, gather, prose, say, services_on
from tirada.language import Refusal
from tirada.server.common.sources import sources
from tirada.server.erasure import scrubber
from tirada.server.erasure.account_removal import Wishes
from tirada.server.notebook import erasing
from tirada.server.tables import renaming
from tirada.store.db import engines, scrubbing
from tirada.store.log import erasure
from tirada.store.log.table_log import SNAPSHOT_EVERY
from tirada.store.maintenance import backups
from tirada.store.people import past_seats
from tirada.table.drafting.draft import Draft
from tirada.table.engine import trial
from tirada.table.model.pages import Page
from tirada.table.model.records import Member, Role, Scene

pytestmark = pytest.mark.anyio

# The index drops the letters that a word shares with the one before, so each is known by its end.
WORDS = b"anzote", b"quilombo", b"ojiganga", b"achiporra"


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr("tirada.server.common.limits.Allowances.use", lambda *_: True)


def noise(seed):
    file = BytesIO()
    Image.frombytes("RGB", (16, 16), random.Random(seed).randbytes(768)).save(file, "PNG")
    return file.getvalue()


async def upload(services, session, seed):
    """Its id, and a stretch of the bytes that are kept of it."""
    id = await services.pictures.upload(session, "a.png", noise(seed))
    return id, (await services.pictures.shown(session, id)).data[60:90]


async def files_of(services):
    """PostgreSQL's are read after the statements that the docs give."""
    url = services.database.url
    if file := engines.sqlite_file(url):
        await scrubber.scrub(services.database)
        return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))
    with engines.opened(url) as engine, engines.session(engine) as connection:
        for statement in ("ANALYZE", "VACUUM FULL", "CHECKPOINT"):
            connection.execute(text(statement))
        root = connection.scalar(text("SHOW data_directory"))
        folder = Path(root, connection.scalar(text("SELECT pg_relation_filepath('entries')")))
    return b"".join(each.read_bytes() for each in folder.parent.iterdir())


async def archive_of(services, gm):
    return b"".join([chunk async for chunk in services.archives.export(gm)])


async def all_bytes(services, gm, folder):
    backup = backups.new_file_in(folder, "test")
    backups.back_up(services.database.url, backup)
    archive = gzip.decompress(await archive_of(services, gm)) if gm else b""
    return (await files_of(services)) + backup.read_bytes() + archive


async def reimported(services, gm):
    async def chunks():
        yield await archive_of(services, gm)

    return await services.tables.session_at(
        gm.login, await services.archives.import_table(gm.login, chunks())
    )


async def posts_of(session):
    return [post async for post in session.all_posts()]


async def write_regrets(group, name):
    """Text and a picture, each edited, quoted, indexed and then buried under a snapshot."""
    author, (picture, pixels) = group[name], await upload(group.services, group[name], 1)
    words, shown = (await say(author, f"/ooc garbanzote\n/imagen img:{picture} mojiganga")).posts
    await say(author, f"/editar #{words.id} quilombo")
    await say(author, f"/editar #{shown.id} cachiporra")
    await say(group["Kerr"], f"/contestar #{words.id} Vaya.")
    for number in range(SNAPSHOT_EVERY):
        await say(group["Kerr"], f"/ooc línea {number}")
    assert prose((await group["Kerr"].search("quilombo")).posts) == ["quilombo"]
    return (words, shown), picture, pixels


async def test_a_removed_post_leaves_only_its_mark(services, group, tmp_path):
    gm, ana = group["Marta"], group["Ana"]
    posts, picture, pixels = await write_regrets(group, "Ana")
    before = await files_of(services)
    assert all(it in before for it in (*WORDS, pixels))

    for post in posts:
        await say(ana, f"/borrar #{post.id}")

    after = await all_bytes(services, gm, tmp_path)
    assert [it for it in (*WORDS, pixels, picture.encode()) if it in after] == []
    for session in (gm, await reimported(services, gm)):
        assert [it.id for it in await posts_of(session) if it.removed] == [it.id for it in posts]
        assert prose((await session.search("vaya")).posts) == ["Vaya."]


async def test_a_picture_that_is_shown_elsewhere_outlives_one_of_its_posts(services, group):
    ana, (picture, _) = group["Ana"], await upload(services, group["Ana"], 1)
    first, _ = (await say(ana, f"/imagen img:{picture}\n/imagen img:{picture}")).posts
    await say(ana, f"/borrar #{first.id}")
    assert (await services.pictures.shown(group["Kerr"], picture)).id == picture


async def test_a_deleted_table_leaves_nothing(services, group, tmp_path):
    _, _, pixels = await write_regrets(group, "Ana")
    await services.tables.delete(group["Marta"], "La cripta")

    after = await all_bytes(services, None, tmp_path)
    assert [it for it in (*WORDS, pixels, b"La cripta", "línea".encode()) if it in after] == []
    with pytest.raises(Refusal, match="has been deleted"):
        await services.tables.session_at(group["Ana"].login, group.table_id)


async def seat_with_a_character(group):
    """Eustaquia plays Lobo, and her own name is in a notice, a whisper and a roll."""
    gm = group["Marta"]
    services, session = group.services, await group.seat("Lobo")
    await renaming.rename(services.database, services.tables, session.login, "Eustaquia")
    login = await services.accounts.login_for(
        await services.accounts.log_in("Eustaquia", PASSWORD, ADDRESS)
    )
    session = group.sessions["Eustaquia"] = await services.tables.session_at(login, group.table_id)
    await say(gm, "/papel Eustaquia: máster")
    await say(session, "----------")
    await say(gm, "/papel Eustaquia: jugadora")
    await say(gm, "----------")
    await say(gm, "/susurro Eustaquia: Escucha.")
    return session


async def delete_account(group, name, *, erase_posts, heirs=None):
    wishes = Wishes(erase_posts, heirs or {})
    await group.services.account_removal.remove_own(group[name].login, PASSWORD, ADDRESS, wishes)


@pytest.mark.parametrize("has_left", [False, True])
async def test_an_account_is_deleted_with_its_posts(services, group, tmp_path, has_left):
    gm, leaver = group["Marta"], await seat_with_a_character(group)
    portrait, face = await upload(services, leaver, 2)
    _, never_posted = await upload(services, leaver, 3)
    [roll] = (await say(leaver, f"/retrato img:{portrait}\n/tiro 1d6")).posts[-1:]
    _, _, pixels = await write_regrets(group, "Eustaquia")
    if has_left:
        await leaver.leave()

    await delete_account(group, "Eustaquia", erase_posts=True)

    after = await all_bytes(services, gm, tmp_path)
    assert [it for it in (*WORDS, b"ustaquia", pixels, face, never_posted) if it in after] == []
    for session in (gm, await reimported(services, gm)):
        kept = await session.post(roll.id)
        assert (kept.speaker.name, kept.author_name) == ("Lobo", "Former member")
        assert list(kept.card.rolls()) == list(roll.card.rolls())
    with pytest.raises(Refusal, match="is wrong"):
        await services.accounts.log_in("Eustaquia", PASSWORD, ADDRESS)


async def test_kept_posts_go_under_the_characters_name(services, group, tmp_path):
    gm, leaver = group["Marta"], await seat_with_a_character(group)
    await say(leaver, "Aúllo.\n/ooc Me voy.")
    await gm.search("voy")

    await delete_account(group, "Eustaquia", erase_posts=False)

    assert b"ustaquia" not in await all_bytes(services, gm, tmp_path)
    theirs = [it for it in await posts_of(gm) if it.author_name == "Lobo"]
    assert prose(theirs) == ["Aúllo.", "Me voy."]


async def test_a_deleted_name_leaves_what_others_were_told(services, group, tmp_path):
    gm, leaver = group["Marta"], await seat_with_a_character(group)
    await say(gm, "/página Pistas: Una.")
    await say(gm, "/compartir Pistas: Eustaquia")
    await say(gm, "/compartir Pistas: Eustaquia")
    await say(leaver, "/ausente 3 días: Kerr")
    await say(leaver, "/macro quilombo: cachiporra")
    await leaver.swap_draft(group.scene, "", "mojiganga")
    await leaver.record(lambda state: referred(state, leaver.member, group.scene))
    await say(gm, "/expulsar Eustaquia")

    await delete_account(group, "Eustaquia", erase_posts=False)

    after = await all_bytes(services, gm, tmp_path)
    assert [it for it in (*WORDS, b"ustaquia") if it in after] == []


def referred(state, member, scene):
    """The notice that a player gets when a secret stops their message."""
    draft = Draft(state, member, state.get(Scene, scene), sources())
    trial.refer_to_gm(draft, "Ataco.", Refusal("message.empty"))
    return draft.entry()


async def test_a_deleted_pages_title_leaves_what_was_said_of_it(services, group, tmp_path):
    ana = group["Ana"]
    [post] = (await say(ana, "Hola.")).posts
    await say(ana, "/página El quilombo: cachiporra")
    await say(ana, f"/recortar #{post.id} El quilombo")
    await say(ana, f"/recortar #{post.id} El quilombo: quitar")

    await erasing.erase(ana, *ana.state.all(Page))

    after = await all_bytes(services, group["Marta"], tmp_path)
    assert [it for it in WORDS if it in after] == []


async def test_an_erasure_that_was_interrupted_is_finished_later(services, group, monkeypatch):
    await say(group["Ana"], "/ooc quilombo")
    with monkeypatch.context() as broken:
        broken.setattr(erasure, "erase_name", None)
        await delete_account(group, "Ana", erase_posts=True)
    assert await services.database.read(past_seats.to_erase)

    await delete_account(group, "Kerr", erase_posts=False)

    assert await services.database.read(past_seats.to_erase) == []
    assert "Ana" not in {it.author_name for it in await posts_of(group["Marta"])}


async def test_the_last_gm_chooses_who_takes_the_table_over(services, group):
    kerr = group["Kerr"]
    with pytest.raises(Refusal, match="has no other GM"):
        await delete_account(group, "Marta", erase_posts=False)
    assert await services.accounts.log_in("Marta", PASSWORD, ADDRESS)

    await delete_account(group, "Marta", erase_posts=False, heirs={group.table_id: kerr.member.id})

    roles = {it.name: it.role for it in kerr.state.all(Member).values()}
    assert roles == {"Ana": Role.PLAYER, "Kerr": Role.GM}


async def test_or_that_it_goes_too(services, group):
    heirs = {group.table_id: past_seats.NO_HEIR}
    await delete_account(group, "Marta", erase_posts=False, heirs=heirs)
    with pytest.raises(Refusal, match="has been deleted"):
        await services.tables.session_at(group["Ana"].login, group.table_id)


async def test_deleting_takes_the_password_or_the_owner(services, group):
    removal, ana, wishes = services.account_removal, group["Ana"].login, Wishes(False, {})
    by_token = await services.accounts.login_for(await group.token_of("Ana"))
    for attempt, reason in (
        (removal.remove_own(ana, "a wrong password", ADDRESS, wishes), "is wrong"),
        (removal.remove_own(by_token, PASSWORD, ADDRESS, wishes), "API token"),
        (removal.remove_other(group["Kerr"].login, ana.account.id, "Ana", wishes), "owner"),
        (removal.remove_other(group["Marta"].login, ana.account.id, "Kerr", wishes), "its name"),
    ):
        with pytest.raises(Refusal, match=reason):
            await attempt
    secret = await services.accounts.log_in("Ana", PASSWORD, ADDRESS)

    await removal.remove_other(group["Marta"].login, ana.account.id, "ana", wishes)

    assert await services.accounts.login_for(secret) is None
    assert [it.name for it in group["Marta"].state.all(Member).values()] == ["Marta", "Kerr"]


async def test_ones_data_holds_ones_own_words_and_no_secret(tmp_path):
    async with services_on(None, tmp_path) as services:
        group = await gather(services, "werewolf")
        ana, (picture, pixels) = group["Ana"], await upload(services, group["Ana"], 1)
        [first] = (await say(ana, "Borrador.")).posts
        await say(ana, f"/editar #{first.id} En limpio.")
        await say(ana, "/oculta 5")
        await say(group["Marta"], "/susurro Kerr: quilombo")
        data = b"".join([chunk async for chunk in await services.own_data.export(ana.login)])

    with ZipFile(BytesIO(data)) as bundle:
        table = json.loads(bundle.read(f"tables/{group.table_id}/table.json"))
        assert pixels in bundle.read(f"tables/{group.table_id}/pictures/{picture}.webp")
        assert json.loads(bundle.read("account.json"))["name"] == "Ana"
    _, words, blind = table["posts"]
    assert (words["text"], words["earlier"], blind["rolls"]) == ("En limpio.", ["Borrador."], [])
    assert list(table["sheets"]) == ["Ana"]


@pytest.mark.parametrize("finished_by", ["the server", "the next start"])
async def test_sqlites_files_are_scrubbed_unasked(tmp_path, monkeypatch, finished_by):
    is_busy = finished_by == "the next start"
    if is_busy:  # and too large to rewrite meanwhile
        monkeypatch.setattr(scrubbing, "QUICK_TO_REWRITE", 0)
    monkeypatch.setattr(scrubber, "_SECONDS_BETWEEN_LOOKS", 0.05)

    def files():
        return b"".join(each.read_bytes() for each in tmp_path.glob("tirada.db*"))

    async with services_on(None, tmp_path) as services:
        group = await gather(services)
        [post] = (await say(group["Ana"], "quilombo")).posts
        await group["Ana"].search("quilombo")
        await say(group["Ana"], f"/borrar #{post.id}")
        left = scrubbing.Stage.REWRITE if is_busy else None
        async with asyncio.timeout(PATIENCE):
            while await services.database.read(scrubbing.stage) is not left:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        assert is_busy or b"quilombo" not in files()
    async with services_on(None, tmp_path) as services:
        assert await services.database.read(scrubbing.stage) is None
        assert b"quilombo" not in files()
