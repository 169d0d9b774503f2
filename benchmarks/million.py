"""A table of a million posts beside one of a thousand: opening it, a line, and searches."""

import statistics
from pathlib import Path

import psutil

from benchmarks.member import Member, seconds
from benchmarks.seeding import Story, scratch_folder, seed
from tests.support.servers import Server
from tirada.store.db import engines
from tirada.store.posts import search

POSTS = 1_000, 1_000_000
_ROUNDS = 9
_WORK = {
    "Opening it": lambda gm: gm.page(),
    "Taking a line": lambda gm: gm.say("/tiro 4d10+5"),
    "Searching for a word of one post": lambda gm: gm.search("algas"),
    "Searching for a word of one post in ten": lambda gm: gm.search("linterna"),
}


def seeded(data):
    """The GM's seat at each table, and at a third on which to warm the server up."""
    url = engines.database_url(None, data)
    stories = [Story("cthulhutech").play_until(500).pad_to(each) for each in (*POSTS, POSTS[0])]
    gms = [table[0] for table in seed(url, data, stories, all_read=True)]
    with engines.opened(url) as database, engines.writing(database) as connection:
        for gm in gms:
            while search.index_some(connection, gm.table_id):
                pass
    return gms


def measure(data, gms):
    *compared, spare = gms
    times, memory = {name: {gm: [] for gm in compared} for name in _WORK}, 0
    for _ in range(_ROUNDS):
        server = Server(data).start()  # so that it has no table in memory
        try:
            for work in _WORK.values():
                work(Member(server, spare))
            compared.reverse()
            for gm in compared:
                member = Member(server, gm)
                for name, work in _WORK.items():
                    times[name][gm].append(seconds(work, member))
                    memory = max(memory, psutil.Process(server.process.pid).memory_info().rss)
        finally:
            server.stop()
    print(f"{'Posts':<42}{POSTS[0]:>11,}{POSTS[1]:>12,}{'Ratio':>8}")
    for name, by_table in times.items():
        short, long = (statistics.median(each) * 1000 for each in by_table.values())
        print(f"{name:<42}{short:>8.1f} ms{long:>9.1f} ms{long / short:>8.2f}")
    print(f"Memory, at most: {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    with scratch_folder() as folder:
        print("Writing the tables, which takes some minutes and 4 GB of disk ...", flush=True)
        data = Path(folder) / "data"
        measure(data, seeded(data))
