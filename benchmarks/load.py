"""200 tables of 5 members over real WebSockets, beside a bare relay on the same server stack."""

import argparse
import asyncio
import gc
import json
import math
import re
import resource
import sys
import tempfile
import time
from pathlib import Path

import psutil
import uvloop
from sqlalchemy import select

from benchmarks.load_crowd import Crowd
from benchmarks.load_long_log import long_log_figures
from benchmarks.load_relay import running_relay
from benchmarks.seeding import MEMBERS, in_both_games, seed
from tests.support.servers import Server
from tirada.server import gathering
from tirada.server.live import rooms
from tirada.store.db import engines, schema

TABLES = 200
PACE = 500  # messages a second
ROUNDS = 20
QUICK_SECONDS = 45  # with installing and setting up. Checking the log takes a few more
TARGETS = (
    ("throughput_ratio", "Saturated throughput, against the relay", 0.35, "at least"),
    ("p50_ratio", f"Median delay at {PACE} a second, against the relay", 4, "at most"),
    ("memory_mb", f"Memory with {TABLES * MEMBERS:,} members connected, MB", 200, "at most"),
    ("idle_tables", "Tables in memory once everyone has gone", 0, "at most"),
    ("open_ratio", "Opening 100,000 entries, against 1,000", 2, "at most"),
    ("undo_ratio", "Undoing in 100,000 entries, against 1,000", 2, "at most"),
    ("lost", "Messages lost", 0, "at most"),
)


async def measure(folder, quick):
    figures = await _under_load(folder / "load", quick)
    if quick:
        return figures
    figures |= await long_log_figures(folder / "long")
    for name in ("open", "undo"):
        short, long = figures[f"{name}_ms"]
        figures[f"{name}_ratio"] = round(long / short, 2)
    return figures


async def _under_load(data, quick):
    # `scripts/bench` becomes this process, so its age includes whatever it had to install.
    age = time.time() - psutil.Process().create_time()
    deadline = time.monotonic() + QUICK_SECONDS - age if quick else math.inf
    url = engines.database_url(None, data)
    tables = seed(url, data, in_both_games(TABLES), all_read=True)
    server = Server(data).start()
    try:
        with running_relay() as (pid, port):
            ours, relay = Crowd(server.process.pid, server.port), Crowd(pid, port)
            await asyncio.gather(ours.connect(tables), relay.connect(tables))
            memory = await _take_turns(ours, relay, deadline)
            even = {} if quick else await _evenly_paced(ours, relay)
        left = {} if quick else {"idle_tables": await _tables_left_in_memory(ours, server)}
    finally:
        server.kill()  # so that the log holds only what was really written
    saturated = _side_by_side(ours.saturated, relay.saturated)
    paced = _side_by_side(ours.paced, relay.paced)
    return {
        "throughput_ratio": round(ours.saturated.rate / relay.saturated.rate, 3),
        "p50_ratio": _delay_ratio(paced),
        "lost": _lost(ours, url),
        "memory_mb": round(memory / 1e6),
        "delivered": len(ours.delivered),
        "refused": len(ours.refusals),
        "saturated": saturated,
        "paced": paced,
        **even,
        **left,
    }


async def _take_turns(ours, relay, deadline):
    """So that other load on the machine falls on both alike. Returns our highest memory."""
    gc.freeze()
    memory = 0
    for _ in range(ROUNDS):
        start = time.monotonic()
        for crowd in (ours, relay):
            await crowd.saturate(seconds=1.5)
            await crowd.pace(PACE, seconds=1)
            memory = max(memory, ours.server.memory_info().rss)
        took = time.monotonic() - start
        if time.monotonic() + took > deadline:
            break
    return memory


async def _evenly_paced(ours, relay):
    """For comparison only: the target is judged on lines that leave at random moments."""
    for _ in range(ROUNDS):
        for crowd in (ours, relay):
            await crowd.pace_evenly(PACE, seconds=0.5)
    even = _side_by_side(ours.even, relay.even)
    return {"even": even, "even_p50_ratio": _delay_ratio(even)}


def _side_by_side(ours, relay):
    return {"tirada": ours.figures(), "relay": relay.figures()}


def _delay_ratio(phase):
    return round(phase["tirada"]["p50_ms"] / phase["relay"]["p50_ms"], 2)


async def _tables_left_in_memory(crowd, server):
    """After everyone has gone, by the server's own log."""
    crowd.hang_up()
    await asyncio.sleep(rooms.IDLE_SECONDS + gathering.HEARTBEAT_SECONDS)
    return int(re.findall(r"Tables in memory: (\d+)", server.log)[-1])


def _lost(crowd, url):
    """Messages that were not refused, and that a member, the sender's answer or the log lacks."""
    with engines.opened(url) as database, engines.reading(database) as connection:
        commands = connection.scalars(select(schema.entries.c.command))
        stored = {command.split()[1] for command in commands if command}
    return len(crowd.in_flight) + len(
        set(map(str, crowd.delivered)) - (crowd.acknowledged & stored)
    )


def _report(figures):
    """Returns whether every target was met."""
    print(f"{'':<18} Messages/s   p50 ms   p99 ms  CPU µs  Server  Client")
    for phase in ("saturated", "paced", "even"):
        for name, it in figures.get(phase, {}).items():
            print(
                f"{f'{phase}, {name}':<18}{it['messages_a_second']:>11,}{it['p50_ms']:>9.2f}"
                f"{it['p99_ms']:>9.2f}{it['server_cpu_us']:>8}"
                f"{it['server_busy']:>8.0%}{it['client_busy']:>8.0%}"
            )
    print(f"{figures['delivered']:,} messages delivered, {figures['refused']:,} refused")
    if ratio := figures.get("even_p50_ratio"):
        print(f"Evenly spaced, the median delay is {ratio} times the relay's (no target)")
    for name, words in (("open_ms", "Opening"), ("undo_ms", "Undoing")):
        if name in figures:
            print("{}: {} and {} ms".format(words, *figures[name]))
    print()
    all_met = True
    for key, name, target, side in (each for each in TARGETS if each[0] in figures):
        met = figures[key] >= target if side == "at least" else figures[key] <= target
        all_met &= met
        print(f"{name:<50}{figures[key]:>7}  {f'{side} {target}':<14}{'met' if met else 'MISSED'}")
    return all_met


def _allow_sockets(sockets):
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, sockets + 200), most))


def main():
    parser = argparse.ArgumentParser("./scripts/bench load", description=__doc__)
    parser.add_argument(
        "--quick",
        action="store_true",
        help=f"the rounds that fit in {QUICK_SECONDS} s; no even pace, long log or idle tables",
    )
    parser.add_argument("--json", action="store_true", help="end with the figures as JSON")
    options = parser.parse_args()
    _allow_sockets(2 * TABLES * MEMBERS)
    # Not in /tmp, which is often kept in memory, where a durable commit costs nothing.
    with tempfile.TemporaryDirectory(prefix="tirada-load-", dir="/var/tmp") as folder:
        figures = uvloop.run(measure(Path(folder), options.quick))
    all_met = _report(figures)
    if options.json:
        print(json.dumps(figures))
    # Whoever asks for JSON judges the speeds, which vary with the machine.
    sys.exit(int(figures["lost"] > 0 if options.json else not all_met))


if __name__ == "__main__":
    main()
