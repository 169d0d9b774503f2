"""Two players who spend on one roll at the same moment get one consistent result."""

import asyncio

import pytest

from tests.support.groups import gather, say, services_on
from tirada.render.data import table_json
from tirada.table.cards.roll_card import RollCard
from tirada.table.engine import dispatch

pytestmark = pytest.mark.anyio


async def spend_together(group, ana, kerr):
    [first] = (await say(group["Ana"], "/tiro 3d10+5 dif 16")).posts
    lines = [say(ana, "/drama"), say(kerr, "/drama para Ana")]
    await asyncio.gather(*lines, say(ana, "/drama"), say(kerr, "/drama para Ana"))
    await say(group["Marta"], "Y así queda.")

    posts = (await group["Marta"].history(group.scene)).posts
    [card] = [post.card for post in posts if isinstance(post.card, RollCard)]
    faces = card.side.roll.faces
    assert (len(faces), faces[:3]) == (7, first.card.side.roll.faces)
    sheets = table_json(dispatch.view_of(group["Marta"].state, group["Marta"].member))["sheets"]
    assert (sheets["Ana"]["drama"], sheets["Kerr"]["drama"]) == (8, 8)


async def test_on_one_server(services):
    group = await gather(services, "cthulhutech")
    await spend_together(group, group["Ana"], group["Kerr"])


async def test_on_two_servers(postgres_url, tmp_path):
    async with (
        services_on(postgres_url, tmp_path) as one,
        services_on(postgres_url, tmp_path) as two,
    ):
        group = await gather(one, "cthulhutech")
        kerr = await two.tables.session_at(group["Kerr"].login, group.table_id)
        await spend_together(group, group["Ana"], kerr)
