"""200 tables of 5 members who do what the page does, beside a bare relay and Prosody."""

import argparse
import asyncio
import gc
import json
import math
import resource
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import uvloop
from sqlalchemy import select

from benchmarks import load_prosody
from benchmarks.load_clients import MARK_EVERY, Page
from benchmarks.load_crowd import Crowd
from benchmarks.load_relay import running_relay
from benchmarks.seeding import MEMBERS, Seat, in_both_games, scratch_folder, seed
from tests.support.servers import Server
from tirada.store.db import engines, schema

TABLES = 200
PACE = 200  # lines a second: one at each table
ROUNDS = 5
QUICK_SECONDS = 45  # with installing and setting up, though one round is always played
_STRETCH_SECONDS = 3
_REST_SECONDS = MARK_EVERY + 1  # for the last read marks to be sent and stored
_RATIOS = {"relay": "throughput_ratio", "prosody": "prosody_ratio", "other": "other_ratio"}
_SEED_THERE = """
import sys, msgspec, pathlib
from benchmarks.seeding import engines, in_both_games, seed
data = pathlib.Path(sys.argv[1])
tables = seed(engines.database_url(None, data), data, in_both_games(int(sys.argv[2])), True)
sys.stdout.buffer.write(msgspec.json.encode(tables))
"""


async def measure(folder, quick, checkout):
    # `scripts/bench` becomes this process, so its age includes whatever it had to install.
    age = time.time() - psutil.Process().create_time()
    deadline = time.monotonic() + QUICK_SECONDS - age if quick else math.inf
    url = engines.database_url(None, folder / "data")
    tables, crowds = seed(url, folder / "data", in_both_games(TABLES), all_read=True), {}
    with ExitStack() as stack:

        def tirada(server):
            stack.callback(server.start().kill)  # so that the log holds only what was written
            return server.process.pid, server.port

        servers = {
            "tirada": (tirada(Server(folder / "data")), Page, tables),
            "relay": (stack.enter_context(running_relay()), Page, tables),
        }
        if load_prosody.is_installed():
            prosody = stack.enter_context(load_prosody.running_prosody())
            servers["prosody"] = (prosody.pid, prosody.port), load_prosody.Occupant, tables
        if checkout:
            theirs = _seed_with(checkout, folder / "other")
            other = Server(folder / "other", program=checkout / ".venv/bin/tirada")
            servers["other"] = tirada(other), Page, theirs
        async with asyncio.TaskGroup() as joining:
            for name, (address, client, seats) in servers.items():
                crowds[name] = Crowd(*address)
                joining.create_task(crowds[name].connect(client, seats))
        await _take_turns(crowds, deadline)
        if "prosody" in crowds and prosody.lines_stored() != len(crowds["prosody"].delivered):
            raise SystemExit("Prosody's archive does not hold the lines that it delivered.")
    return _figures(crowds, _lost(crowds["tirada"], url))


def _seed_with(checkout, data):
    """Another release cannot open what this one writes."""
    command = [checkout / ".venv/bin/python", "-c", _SEED_THERE, data, str(TABLES)]
    tables = json.loads(subprocess.check_output(command, cwd=checkout))
    return [[Seat(**seat) for seat in table] for table in tables]


async def _take_turns(crowds, deadline):
    """So that other load on the machine falls on all alike."""
    gc.freeze()
    for _ in range(ROUNDS):
        start = time.monotonic()
        for name, crowd in crowds.items():
            if name != "prosody":  # which may not keep up
                await crowd.pace(PACE, _STRETCH_SECONDS)
            await crowd.saturate(_STRETCH_SECONDS)
            if name in ("tirada", "other"):
                await asyncio.sleep(_REST_SECONDS)
        took = time.monotonic() - start
        if time.monotonic() + took > deadline:
            break


def _lost(crowd, url):
    """Lines that were not refused, and that a member, the sender's answer or the log lacks."""
    with engines.opened(url) as database, engines.reading(database) as connection:
        commands = connection.scalars(select(schema.entries.c.command))
        stored = {int(command.split()[1]) for command in commands if command}
    return len(crowd.in_flight) + len(crowd.delivered - (crowd.acknowledged & stored))


def _figures(crowds, lost):
    saturated = {name: it.saturated.figures() for name, it in crowds.items()}
    paced = {name: it.paced.figures() for name, it in crowds.items() if it.paced.delays}
    rates = {name: it["lines_a_second"] for name, it in saturated.items()}
    return {
        **{
            key: round(rates["tirada"] / rates[name], 3) if name in rates else None
            for name, key in _RATIOS.items()
        },
        "p99_ms": paced["tirada"]["p99_ms"],
        "lost": lost,
        "delivered": len(crowds["tirada"].delivered),
        "refused": crowds["tirada"].refused,
        "memory_mb": {name: round(it.memory / 1e6) for name, it in crowds.items()},
        "saturated": saturated,
        "paced": paced,
    }


def _report(figures):
    print(f"{'':<20}   Lines/s   p50 ms   p99 ms  CPU µs  Server  Client    MB")
    for phase in ("saturated", "paced"):
        for name, it in figures[phase].items():
            print(
                f"{f'{phase}, {name}':<20}{it['lines_a_second']:>10,}{it['p50_ms']:>9.2f}"
                f"{it['p99_ms']:>9.2f}{it['server_cpu_us']:>8}{it['server_busy']:>8.0%}"
                f"{it['client_busy']:>8.0%}{figures['memory_mb'][name]:>6}"
            )
    print("\n{delivered:,} lines delivered, {refused:,} refused, {lost:,} lost".format(**figures))
    for name, key in _RATIOS.items():
        if figures[key] is not None:
            print(f"Lines a second, tirada / {name}: {figures[key]}")
    if figures["prosody_ratio"] is None:
        print("Prosody is not installed (on Debian: apt install prosody lua-dbi-sqlite3).")


def _allow_sockets(sockets):
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, sockets + 200), most))


def main():
    parser = argparse.ArgumentParser("./scripts/bench load", description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help=f"only the rounds that fit in {QUICK_SECONDS} s"
    )
    parser.add_argument("--json", action="store_true", help="end with the figures as JSON")
    parser.add_argument(
        "--against",
        metavar="CHECKOUT",
        type=lambda path: Path(path).resolve(),
        help="also measure another checkout of Tirada, which has its own .venv",
    )
    options = parser.parse_args()
    _allow_sockets((1 + len(_RATIOS)) * TABLES * MEMBERS)
    with scratch_folder() as folder:
        figures = uvloop.run(measure(Path(folder), options.quick, options.against))
    _report(figures)
    if options.json:
        print(json.dumps(figures))
    sys.exit(int(figures["lost"] > 0))


if __name__ == "__main__":
    main()
