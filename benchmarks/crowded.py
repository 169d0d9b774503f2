"""Whether cost follows the job, at a table of 50,000 posts and 200 characters."""

import gzip
import random
import statistics
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import psutil
from PIL import Image
from websockets.sync.client import connect

from benchmarks.member import Member, seconds
from benchmarks.seeding import Story, scratch_folder, seed
from tests.support.servers import Server
from tirada.server.archives import archive_format
from tirada.server.page.socket import frames
from tirada.store.db import engines
from tirada.table.model.records import Character

POSTS = 50_000
CHARACTERS = 200
_ROUNDS = 25  # within what a member may send at once
_EXTRA = "/pnj Extra{}: Agilidad 5, Percepción 5, Puntería 2, Pelea 1, Esquivar 1"
_FIGHT = "/combate Jugadora1, Jugadora2 contra Saqueador, Teniente Oyarzo"


def _story(characters=0):
    story = Story("cthulhutech")
    for number in range(len(story.state.all(Character)), characters):
        story.say(story.gm, _EXTRA.format(number))
    return story.play_until(1_000)


def _archive(story):
    lines = [archive_format.entry_line(entry) for entry in story.log()]
    ends = archive_format.header_line(story.state.game), archive_format.end_line(len(lines))
    return gzip.compress(b"".join([ends[0], *lines, ends[1]]), compresslevel=1)


def _photograph():
    """Of 24 megapixels, in the format that takes the most memory to read."""
    grain, file = Image.frombytes("RGB", (300, 200), random.randbytes(180_000)), BytesIO()
    grain.resize((6000, 4000)).save(file, "WEBP", method=0)
    return file.getvalue()


def _until_all_have_it(server, seats, sender, lines):
    """The median, in seconds. Everyone has a panel open."""
    address, sockets = f"ws://127.0.0.1:{server.port}/t/{seats[0].table_id}/socket", []

    def play(number):
        line = lines[number % len(lines)]
        sockets[sender].send(frames.encode(frames.Send(f"{sender}-{number}", line)))
        for socket in sockets:
            _wait_for(socket, '"posts":')

    with ExitStack() as stack:
        for seat in seats:
            socket = stack.enter_context(
                connect(address, additional_headers=seat.headers, proxy=None)
            )
            socket.send(frames.encode(frames.Watch("desk" if seat.is_gm else "sheet")))
            _wait_for(socket, '"panel":')
            sockets.append(socket)
        return statistics.median(seconds(play, number) for number in range(_ROUNDS))


def _wait_for(socket, words):
    while words not in socket.recv(timeout=10):
        pass


def _play(server, seats):
    roll = _until_all_have_it(server, seats, 1, ["/tiro Observación dif complicada"])
    wound = _until_all_have_it(server, seats, 0, ["/daño Jugadora1 1", "/curar Jugadora1 1"])
    gm = Member(server, seats[0])
    gm.say(_FIGHT)
    gm.say("/pronóstico 1")  # starts the worker
    forecast = seconds(gm.say, "/pronóstico")
    return f"{roll * 1000:.1f} ms", f"{wound * 1000:.1f} ms", f"{forecast:.1f} s"


def _show(name, figure):
    print(f"{name:<60}{figure}", flush=True)


def measure(data):
    few, many = _story(), _story(CHARACTERS).pad_to(POSTS)
    tables = seed(engines.database_url(None, data), data, [few, many], all_read=True)
    server = Server(data).start()
    try:
        gm, memory = Member(server, tables[0][0]), psutil.Process(server.process.pid).memory_info
        _show(f"Importing {POSTS:,} posts", f"{seconds(gm.import_table, _archive(many)):.1f} s")
        _show("The first search after it", f"{seconds(gm.search, 'linterna'):.2f} s")
        chronicle = seconds(gm.page, "/chronicle", part="table", format="md")
        _show("Its chronicle in Markdown", f"{chronicle:.1f} s")
        before = memory().rss
        _show("Uploading 24 megapixels", f"{seconds(gm.upload, _photograph()):.1f} s")
        _show("Memory before and after it", f"{before / 1e6:.0f} and {memory().rss / 1e6:.0f} MB")
        print(f"\nWith {len(few.state.all(Character))} characters, and with {CHARACTERS}")
        names = "A roll, until all five have it", "A wound, likewise", "A forecast of 2 against 2"
        for name, *figures in zip(names, *(_play(server, it) for it in tables), strict=True):
            _show(name, " and ".join(figures))
    finally:
        server.stop()


if __name__ == "__main__":
    with scratch_folder() as folder:
        measure(Path(folder) / "data")
