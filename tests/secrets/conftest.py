import asyncio
import logging
import threading
from contextlib import nullcontext

import pytest

from tests.support.groups import PATIENCE
from tests.support.site import running_site
from tests.support.tabletop import seeded_dice
from tirada.server.common import limits, sources
from tirada.store.db.rate_limits import Rate


@pytest.fixture(scope="module")
def unhurried_site(request, tmp_path_factory):
    """With no limit on how fast a member may pry. On SQLite, unless a test asks for `postgres`."""
    on_postgres = getattr(request, "param", "sqlite") == "postgres"
    database = request.getfixturevalue("postgres").new_database() if on_postgres else nullcontext()
    with database as url, pytest.MonkeyPatch.context() as patch:
        for name in ("COMMANDS", "TYPING", "UPLOADS", "NEW_TABLES", "OWN_DATA"):
            patch.setattr(limits, name, Rate(burst=1_000_000, interval=1))
        with running_site(tmp_path_factory.mktemp("site"), url) as site:
            yield site


@pytest.fixture
def site(unhurried_site, caplog, monkeypatch):
    """Its dice are seeded, and an error in its log fails the test."""
    monkeypatch.setattr(sources, "_DICE", seeded_dice())
    with unhurried_site.sockets:
        yield unhurried_site
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert not errors, "\n".join(map(logging.Formatter().format, errors))


@pytest.fixture
def during(monkeypatch):
    """Starts some attempts while a change is written and not yet committed. Gives their ends."""

    async def run(module, last_step, change, *attempts):
        real, reached, go = getattr(module, last_step), threading.Event(), threading.Event()

        def paused(*arguments, **options):
            result = real(*arguments, **options)
            reached.set()
            go.wait(PATIENCE)
            return result

        monkeypatch.setattr(module, last_step, paused)
        changing = asyncio.create_task(change)
        assert await asyncio.to_thread(reached.wait, PATIENCE)
        started = [asyncio.create_task(each) for each in attempts]
        await asyncio.wait(started, timeout=0.5)  # they should be held up
        go.set()
        await changing
        return await asyncio.gather(*started, return_exceptions=True)

    return run
