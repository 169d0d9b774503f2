import asyncio
from functools import partial

import psutil
import pytest

from tests.support.groups import PATIENCE, gather, say, services_on
from tirada.formats import library
from tirada.language import Language, Refusal
from tirada.render.text import blocks_text
from tirada.table.engine.forecast import MOST_FIGHTS

pytestmark = pytest.mark.anyio

LONG_FORECAST = f"/pronóstico {MOST_FIGHTS}"


@pytest.fixture
async def group(tmp_path):
    async with services_on(None, tmp_path) as services:
        group = await gather(services, "cthulhutech")
        await say(
            group["Marta"], "/pnj Sectario: Fuerza 5, Pelea 1\n/combate Ana, Kerr contra Sectario"
        )
        yield group
    assert workers() == []


def workers():
    children = psutil.Process().children()
    return [child for child in children if "tirada.server.queries.worker" in child.cmdline()]


async def forecast_under_way(group):
    progress = asyncio.Queue()
    asking = asyncio.create_task(
        group["Marta"].send("x", LONG_FORECAST, on_progress=lambda *it: progress.put_nowait(it))
    )
    _, total = await asyncio.wait_for(progress.get(), PATIENCE)
    assert total == MOST_FIGHTS
    return asking


async def test_answers_and_refusals_come_back_from_a_worker_that_is_used_again(group):
    odds = await say(group["Ana"], "/prob 2d6")
    with pytest.raises(Refusal, match="GM"):
        await say(group["Ana"], "/pronóstico")

    assert "16.7" in blocks_text(odds.reply, Language.ENGLISH)
    assert (odds.posts, len(workers())) == ((), 1)
    with pytest.raises(Refusal, match="Only odds"):
        await group["Ana"].preview("/tiro 2d6")


async def test_play_and_previews_go_on_during_a_forecast_and_cancelling_kills_it(group):
    asking = await forecast_under_way(group)
    [busy] = workers()

    assert (await say(group["Ana"], "/ooc sigo aquí")).posts
    assert await group["Marta"].preview("/prob 4d10+5 dif 16")
    assert (await say(group["Kerr"], "/prob 2d6")).reply
    assert not asking.done()

    asking.cancel()
    await asyncio.wait([asking])
    assert not busy.is_running()


async def test_a_query_past_its_time_limit_is_stopped(group):
    group["Marta"]._queries._asked.seconds = 1

    with pytest.raises(Refusal, match="limit of 1 seconds"):
        await say(group["Marta"], LONG_FORECAST)

    assert workers() == []


async def test_a_worker_that_dies_costs_only_its_query(group):
    asking = await forecast_under_way(group)
    workers()[0].kill()

    with pytest.raises(Refusal, match="went wrong"):
        await asking
    assert (await say(group["Marta"], "/prob 2d6")).reply


async def test_a_librarys_file_is_read_by_a_worker_while_play_goes_on(group):
    def trying(rows):
        text = "Criatura;Fuerza\n" + "".join(f"Bicho {n};3\n" for n in range(rows))
        work = partial(library.rehearse_at, member=group["Marta"].member, scene="", data=text)
        return group["Marta"].try_file(work)

    assert len((await trying(2)).changes) == 2
    [worker], large = workers(), asyncio.create_task(trying(2_000))
    assert (await say(group["Ana"], "/ooc sigo aquí")).posts
    assert not large.done()
    large.cancel()
    await asyncio.wait([large])
    assert not worker.is_running()
