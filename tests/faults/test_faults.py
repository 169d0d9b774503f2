"""The short version of `./scripts/bench faults`."""

import pytest

from benchmarks.faults import QUICK, suffer
from benchmarks.faults_stall import stall_on
from tirada.store.db import engines

pytestmark = pytest.mark.anyio


@pytest.fixture
def database(database_url, tmp_path):
    return engines.database_url(database_url, tmp_path / "data"), tmp_path / "data"


async def test_nothing_is_lost_doubled_or_rolled_again(database, request):
    postgres = None if engines.sqlite_file(database[0]) else request.getfixturevalue("postgres")
    breaches, counts = await suffer(QUICK, *database, postgres)
    assert breaches == []
    assert counts["lines sent again"] > 0
    assert counts["lines given up after a failed write"] > 0
    assert counts["rolls seen"] > 0


async def test_a_client_that_stops_reading_is_dropped_while_the_table_plays_on(database):
    assert (await stall_on(*database)).dropped
