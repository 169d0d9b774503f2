"""Breaks things while members play, then checks that nothing was lost, doubled or rolled again."""

import argparse
import asyncio
import random
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.faults_evening import evening_on
from benchmarks.faults_stall import stall_on
from tests.support.postgres import Postgres, missing_postgres
from tirada.store.db import engines

_BREACHES_SHOWN = 20


@dataclass(frozen=True)
class Plan:
    kills: int
    cuts: int
    full_disks: int
    restarts: int  # of PostgreSQL


FULL = Plan(kills=200, cuts=100, full_disks=10, restarts=20)
QUICK = Plan(kills=3, cuts=3, full_disks=1, restarts=1)


async def suffer(plan, url, data, postgres=None):
    """Returns the breaches of the promise, and counts of what happened."""
    async with evening_on(url, data) as evening:
        faults = [
            *[("servers killed", evening.kill_server)] * plan.kills,
            *[("times that sockets were cut", evening.cut_sockets)] * plan.cuts,
            *[("full disks", evening.fill_disk)] * plan.full_disks,
        ]
        if postgres:
            restart = partial(evening.restart_postgres, postgres)
            faults += [("restarts of PostgreSQL", restart)] * plan.restarts
        random.shuffle(faults)
        for _, fault in faults:
            await fault()
        return await evening.verdict(), Counter(name for name, _ in faults) + evening.counts()


@contextmanager
def _empty_database(postgres):
    """Gives its URL and a data folder."""
    with tempfile.TemporaryDirectory(prefix="tirada-faults-") as folder:
        data = Path(folder) / "data"
        if postgres:
            with postgres.new_database() as url:
                yield engines.database_url(url, data), data
        else:
            yield engines.database_url(None, data), data


def _holds_on(name, plan, postgres=None):
    print(f"{name}:", flush=True)
    with _empty_database(postgres) as database:
        found, counts = asyncio.run(suffer(plan, *database, postgres))
    for what, times in counts.items():
        print(f"{times:>10,} {what}")
    with _empty_database(postgres) as database:
        stall = asyncio.run(stall_on(*database))
    if not stall.dropped:
        found.append("A client that stopped reading was not dropped")
    print(
        f"{'':>10} A post took {stall.delay_before * 1000:.1f} ms to reach a member, and"
        f" {stall.delay_during * 1000:.1f} ms while another had stopped reading"
    )
    print(f"{len(found):>10,} breaches", *found[:_BREACHES_SHOWN], sep="\n", flush=True)
    return not found


def main():
    parser = argparse.ArgumentParser("./scripts/bench faults", description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help=f"{QUICK.kills} kills, not {FULL.kills}"
    )
    parser.add_argument("--only", choices=["sqlite", "postgres"], help="one database, not both")
    options = parser.parse_args()
    plan, held = QUICK if options.quick else FULL, True
    if options.only != "sqlite" and (reason := missing_postgres()):
        parser.error(f"{reason}, or add --only sqlite")
    if options.only != "postgres":
        held &= _holds_on("SQLite", plan)
    if options.only != "sqlite":
        with Postgres() as postgres:
            held &= _holds_on("PostgreSQL, two servers", plan, postgres)
    sys.exit(int(not held))


if __name__ == "__main__":
    main()
