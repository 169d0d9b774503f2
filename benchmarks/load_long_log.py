"""Opening a table, and undoing in it, when its log is short and when it is long."""

import statistics
import time
from contextlib import asynccontextmanager

import httpx

from benchmarks.seeding import Story, seed
from tirada.server.app import create_app
from tirada.server.common.options import Options
from tirada.server.common.sources import new_id
from tirada.store.db import engines

LENGTHS = 1_000, 100_000
_ROUNDS = 10


def _seed_logs(folder):
    """Returns the GM's seat at the table of each length."""
    stories = (Story("cthulhutech").play_until(min(LENGTHS)).pad_to(each) for each in LENGTHS)
    return [table[0] for table in seed(engines.database_url(None, folder), folder, stories)]


async def long_log_figures(folder):
    """Median milliseconds, for each length."""
    url, gms = engines.database_url(None, folder), _seed_logs(folder)
    times = {gm: [] for gm in gms}
    for _ in range(_ROUNDS):
        gms = gms[::-1]  # whoever goes first finds the server's connections cold
        async with _new_server(url, folder) as client:
            for gm in gms:
                times[gm].append(await _open_and_undo(client, gm))
    opening, undoing = zip(*(_medians(each) for each in times.values()), strict=True)
    return {"open_ms": opening, "undo_ms": undoing}


@asynccontextmanager
async def _new_server(url, folder):
    """In this process, where it starts quickly. It has no table in memory."""
    app = create_app(Options(url.render_as_string(), str(folder)))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    async with app.router.lifespan_context(app), client:
        yield client


async def _open_and_undo(client, gm):
    start = time.perf_counter()
    page = await client.get(f"/t/{gm.table_id}", headers=gm.headers)
    opened = time.perf_counter()
    undo = {"id": new_id(), "text": "/deshacer"}
    path = f"/api/v1/tables/{gm.table_id}/commands"
    answer = await client.post(path, json=undo, headers=gm.headers)
    undone = time.perf_counter()
    page.raise_for_status()
    if not any(post["struck"] for post in answer.raise_for_status().json()["posts"]):
        raise SystemExit(f"No roll was undone: {answer.text}")
    return opened - start, undone - opened


def _medians(rounds):
    return [round(statistics.median(each) * 1000, 2) for each in zip(*rounds, strict=True)]
