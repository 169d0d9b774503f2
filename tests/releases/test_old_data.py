"""What each release stored opens whole, and can be played on."""

import gzip
import json
from pathlib import Path

import pytest

from tests.groups import ADDRESS, PASSWORD, owner_of, prose, say, services_on
from tests.releases.contents import contents, pruned
from tirada.store import engines, restoring
from tirada.table.records import Member

pytestmark = pytest.mark.anyio

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/tirada.db.gz"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def tables(release):
    return json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))


async def assert_whole(gm, game, seen):
    for member in gm.state.all(Member).values():
        found = await contents(gm.seen_as(member.id))
        assert pruned(found, seen[member.name]) == seen[member.name]
    assert prose((await gm.search("camion")).posts) == ["Solo para ti, camión."]
    if game != "generic":
        [exchange, *_] = (await say(gm, "/como Ana: /defender")).posts
        assert len(list(exchange.card.rolls())) >= 2
        await say(gm, "/deshacer")
    assert (await say(gm, "/deshacer")).posts


async def test_its_database(release, tables, database_url, tmp_path):
    """In place on SQLite, and moved to PostgreSQL."""
    old = tmp_path / "data" / "tirada.db"
    old.parent.mkdir()
    old.write_bytes(gzip.decompress((release / "tirada.db.gz").read_bytes()))
    if not database_url.startswith("sqlite"):
        target = engines.database_url(database_url, old.parent)
        restoring.restore(engines.sqlite_url(old), target, old.parent, replace=False)
    async with services_on(database_url, old.parent) as services:
        secret = await services.accounts.log_in("Marta", PASSWORD, ADDRESS)
        login = await services.accounts.login_for(secret)
        for game, table in tables.items():
            await assert_whole(
                await services.tables.visit(login, table["table"]), game, table["seen"]
            )


async def test_its_archives(release, tables, tmp_path):
    async def chunks(game):
        yield (release / f"{game}.tirada").read_bytes()

    async with services_on(None, tmp_path) as services:
        owner = await owner_of(services, "Luz")
        for game, table in tables.items():
            id = await services.archives.import_table(owner, chunks(game))
            await assert_whole(await services.tables.visit(owner, id), game, table["seen"])
