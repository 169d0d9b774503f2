"""What each release stored opens whole, and can be played on."""

import gzip
from functools import reduce
from pathlib import Path

import pytest
from sqlalchemy import select

from tests.releases.contents import contents, pruned
from tests.support.groups import ADDRESS, owner_of, prose, say, services_on
from tirada.games import GAMES
from tirada.store.db import engines, revisions, schema
from tirada.store.log import table_log
from tirada.store.maintenance import backups, restoring, upgrades
from tirada.store.people import subscriptions
from tirada.table.model import codec
from tirada.table.model.events import FORMAT
from tirada.table.model.records import Role
from tirada.table.model.state import State, evolve
from tirada.table.system.game import game_of

pytestmark = pytest.mark.anyio


@pytest.fixture
async def services(kept, old_database, database_url):
    """In place on SQLite, and moved to PostgreSQL."""
    folder = old_database.parent
    if not database_url.startswith("sqlite"):
        target = engines.database_url(database_url, folder)
        restoring.restore(engines.sqlite_url(old_database), target, folder, replace=False)
    async with services_on(database_url, folder) as services:
        yield services


async def log_in(services, name, kept):
    secret = await services.accounts.log_in(name, kept["password"], ADDRESS)
    return await services.accounts.login_for(secret)


async def assert_whole(services, gm, seen):
    found = await contents(services, gm)
    if not any(each["sheets"] for each in seen):  # generic tables had none in 1.0.0
        found = [each | {"sheets": []} for each in found]
    assert pruned(found, seen) == seen
    assert prose((await gm.search("camion")).posts) == ["Solo para ti, camión."]
    if game_of(gm.state).combat:
        [exchange, *_] = (await say(gm, "/como Ana: /defender")).posts
        assert len(list(exchange.card.rolls())) >= 2
        await say(gm, "/deshacer")
    assert (await say(gm, "/deshacer")).posts


def assert_snapshot_is_read(connection, table_id, game):
    """One that cannot be read is ignored, so opening the table would not tell."""
    snapshots = schema.snapshots
    row = connection.execute(select(snapshots).where(snapshots.c.table_id == table_id)).one()
    entries = [logged.entry for logged in table_log.entries_after(connection, table_id, 0, row.seq)]
    replayed = reduce(evolve, entries, State(game)).records
    assert codec.decode_state(game, row.data).records == {
        tag: records for tag, records in replayed.items() if records
    }


async def test_its_tables(services, kept):
    marta, kerr = [await log_in(services, name, kept) for name in ("Marta", "Kerr")]
    for game, table in kept["tables"].items():
        if kept["format"] == FORMAT:
            await services.database.read(assert_snapshot_is_read, table["id"], GAMES[game])
        assert (
            await (await services.tables.session_at(kerr, table["id"])).unread() == table["unread"]
        )
        await assert_whole(
            services, await services.tables.session_at(marta, table["id"]), table["seen"]
        )


async def test_its_sessions_tokens_invitations_and_subscriptions(services, kept):
    sol, ana = [await services.accounts.login_for(kept[each]) for each in ("session", "token")]
    assert (sol.account.name, sol.account.language, sol.is_token) == ("Sol", "es", False)
    assert (ana.account.name, ana.account.is_owner, ana.is_token) == ("Ana", False, True)

    table = kept["tables"]["generic"]
    [browser] = (await services.database.read(subscriptions.of_account, sol.account.id)).values()
    assert [browser.endpoint, browser.p256dh, browser.auth] == kept["browser"]
    assert services.push.public_key in (kept["push_key"], None)  # None without the extra

    secret, table_id = await services.invitations.sign_up(
        table["invitation"], "Luz", kept["password"], sol.account.language, ADDRESS
    )
    luz = await services.tables.session_at(await services.accounts.login_for(secret), table_id)
    assert (table_id, luz.member.role) == (table["id"], Role.PLAYER)


async def test_its_archives(release, kept, tmp_path):
    async def chunks(game):
        yield (release / f"{game}.tirada").read_bytes()

    async with services_on(None, tmp_path) as services:
        owner = await owner_of(services, "Luz")
        for game, table in kept["tables"].items():
            id = await services.archives.import_table(owner, chunks(game))
            await assert_whole(services, await services.tables.session_at(owner, id), table["seen"])


async def test_what_it_had_removed_is_erased(release, old_database, kept, tmp_path):
    """Every release's tables hold a removed post that said so."""

    async def chunks():
        yield (release / "generic.tirada").read_bytes()

    async with services_on(None, old_database.parent) as services:
        files = [each.read_bytes() for each in old_database.parent.glob("tirada.db*")]
        marta = await log_in(services, "Marta", kept)
        gm = await services.tables.session_at(
            marta, await services.archives.import_table(marta, chunks())
        )
        archive = gzip.decompress(b"".join([it async for it in services.archives.export(gm)]))
    assert all(b"En limpio" in each for each in (b"".join(files), archive))
    assert not any(b"sobra" in each for each in (*files, archive))


def test_what_it_had_removed_is_erased_from_postgresql_in_place(old_database, postgres_url):
    old, url = engines.sqlite_url(old_database), engines.database_url(postgres_url, Path())
    with (
        engines.opened(old) as source_engine,
        engines.reading(source_engine) as source,
        engines.opened(url) as engine,
        engines.writing(engine) as target,
    ):
        revisions.migrate(target, revisions.found_in(source, old))
        backups.copy_rows(source, target)

    upgrades.upgrade(url, old_database.parent)

    backups.back_up(url, copy := old_database.with_name("copy.db"))
    assert b"En limpio" in copy.read_bytes() and b"sobra" not in copy.read_bytes()
