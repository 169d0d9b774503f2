"""Importing a Discord log of 200,000 messages, while another table plays."""

import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

from benchmarks.member import Member, seconds
from benchmarks.seeding import Story, scratch_folder, seed
from tests.support import old_logs as samples
from tests.support.servers import Server
from tirada.store.db import engines

MESSAGES = 200_000
_SECONDS_BETWEEN_LINES = 0.25
_SYLLABLES = [first + second for first in "bcdfglmnprst" for second in "aeiou"]


def write_log(path):
    words = ["".join(random.choices(_SYLLABLES, k=3)) for _ in range(20_000)] + ["faro"]
    opening, closing = samples.discord(["HERE"]).split('"HERE"')
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        for number in range(MESSAGES):
            text = " ".join(random.choices(words, k=random.randint(3, 40)))
            message = samples.discord_message(number, random.choice(["Marta", "Ana", "Kerr"]), text)
            file.write("," * bool(number) + json.dumps(message, indent=2))
        file.write(closing)


def memory_of(server):
    """With its children: the log's reader, and those that wait to compute odds."""
    first, total = psutil.Process(server.process.pid), 0
    for process in (first, *first.children(recursive=True)):
        try:
            total += process.memory_info().rss
        except psutil.NoSuchProcess:
            continue
    return total


def while_another_plays(name, server, other, work):
    waits, memory = [], 0
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(seconds, work)
        while not working.done():
            waits.append(seconds(other.say, "/tiro 4d10+5") * 1000)
            memory = max(memory, memory_of(server))
            time.sleep(_SECONDS_BETWEEN_LINES)
    print(
        f"{name:<20}{working.result():>6.1f} s{memory / 1e6:>6.0f} MB"
        f"   another table: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms"
    )


def measure(server, gm, other, log):
    address = f"{server.url}/t/{gm.table_id}/logs"
    client = httpx.Client(headers=gm.headers, timeout=600, trust_env=False)

    def send(path, added=None):
        with log.open("rb") as file:
            outcome = json.loads(client.post(address + path, content=file).text.splitlines()[-1])
        if "problem" in outcome or outcome.get("added") != added:
            raise SystemExit(outcome)

    def take_out():
        id = client.get(address).text.partition('name="log" value="')[2].partition('"')[0]
        if client.post(f"{address}/remove", data={"log": id}).status_code != 303:
            raise SystemExit("It was not taken out.")

    steps = {
        "Nothing": lambda: time.sleep(3),
        "Preview": lambda: send("/preview"),
        "Import": lambda: send("?everyone=0", MESSAGES),
        "Opening the table": Member(server, gm).page,
        "A search": lambda: Member(server, gm).search("faro"),
        "Import again": lambda: send("?everyone=0", 0),
        "Taking it out": take_out,
    }
    for name, work in steps.items():
        while_another_plays(name, server, other, work)


if __name__ == "__main__":
    with scratch_folder() as folder:
        data, log = Path(folder) / "data", Path(folder) / "log.json"
        write_log(log)
        print(f"{MESSAGES:,} messages in {log.stat().st_size / 1e6:.0f} MB", flush=True)
        stories = [Story("cthulhutech").play_until(100) for _ in range(2)]
        gm, other = (table[0] for table in seed(engines.database_url(None, data), data, stories))
        server = Server(data).start()
        try:
            measure(server, gm, Member(server, other), log)
        finally:
            server.stop()
