"""What the server keeps of a prepared action, and of a draft."""

import pytest
from sqlalchemy import select

from tests.support.groups import gather, say, services_on
from tirada.server.common.sources import sources
from tirada.store.db import schema
from tirada.table.engine import timekeeping

pytestmark = pytest.mark.anyio


def everything(connection):
    kept = (schema.entries, schema.posts, schema.snapshots, schema.drafts)
    return repr([connection.execute(select(table)).all() for table in kept])


async def test_a_prepared_action_whose_post_is_removed_is_nowhere(database_url, tmp_path):
    async with services_on(database_url, tmp_path) as services:
        group = await gather(services, "generic", players=("Ana", "Kerr"))
        gm, ana = group["Marta"], group["Ana"]
        await say(gm, "/turnos Kerr, Ana")
        await say(ana, "/reservar Zarzamora")
        await say(gm, "/siguiente")
        await gm.record(lambda state: timekeeping.tick(state, sources()))
        [post] = (await gm.search("zarzamora")).posts
        await say(ana, f"/borrar #{post.id}")
        assert "Zarzamora" not in await services.database.read(everything)


async def test_a_draft_is_its_writers_alone_and_leaves_with_them(database_url, tmp_path):
    async with services_on(database_url, tmp_path) as services:
        group = await gather(services, "generic", players=("Ana",))
        gm, ana = group["Marta"], group["Ana"]
        scene = (await say(ana, "Hola")).posts[0].scene
        assert await ana.swap_draft(scene, "", "Zarzamora") == "Zarzamora"
        assert await ana.swap_draft(scene, "", "from a stale device") == "Zarzamora"
        assert await gm.swap_draft(scene, "", "") == ""
        await ana.leave()
        assert "Zarzamora" not in await services.database.read(everything)
