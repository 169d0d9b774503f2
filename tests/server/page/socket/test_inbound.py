"""From a browser's socket to the log."""

import asyncio
import json
import select

from tests.server.page.socket.talk import answers, far_end_of, line, logged, send_together, words
from tests.support.groups import PATIENCE
from tirada.server.page.socket import inbound
from tirada.server.page.socket.frames import Closing
from tirada.store.posts import history


def test_lines_sent_without_waiting_are_answered_and_logged_in_order(table, sockets):
    _, ana, kerr = sockets
    frames, expected, said = [], [], []
    for number in range(60):
        id = f"n{number}"
        if number % 7 == 3:
            frames.append(line(id, "/escena No soy quién"))
            expected.append(("refused", id))
        elif number % 7 == 5:
            frames += [line("no id", "nunca"), {"type": "dance"}, line("n0", "n0")]
            expected += [("refused", "no id"), ("refused", None), ("done", "n0")]
        else:
            frames.append(line(id, id))
            expected.append(("done", id))
            said.append(id)

    send_together(ana, frames)
    heard = ana.ask()

    assert answers(heard) == expected
    assert words(heard) == words(kerr.ask()) == logged(table) == said


def test_a_line_does_not_overtake_one_that_came_in_pieces_or_as_bytes(table, sockets):
    _, ana, _ = sockets
    pieces = json.dumps(line("a", "añil"), ensure_ascii=False).partition("ñ")
    whole = json.dumps(line("c", "cal"))

    heard = ana.ask(pieces, line("b", "boj"))
    # Its first piece would pass for a line, though the whole does not.
    heard += ana.ask([whole, "}"], whole.encode(), line("d", "don"))

    assert answers(heard) == [
        *(("done", "a"), ("done", "b")),
        *(("refused", None), ("done", "c"), ("done", "d")),
    ]
    assert logged(table) == ["añil", "boj", "cal", "don"]


def test_a_line_sent_just_after_logging_out_is_not_taken(site, table, sockets):
    _, ana, _ = sockets
    login, rooms = table["Ana"].login, site.services.tables._rooms
    far_end = far_end_of(site, ana.connection.socket)

    async def log_out_on_a_busy_server():
        rooms.end_logins([login.id])
        send_together(ana, [line("late", "tarde")])
        select.select([far_end], [], [], PATIENCE)

    site.run(log_out_on_a_busy_server())

    assert ana.closing() == Closing.SHUT_OUT
    table.say("Kerr", "después")
    assert logged(table) == ["después"]


def test_a_flood_of_frames_leaves_room_for_other_work(sockets, monkeypatch):
    take, order = inbound.Inbound._take, []

    async def take_and_note(self, data):
        if not order:
            asyncio.get_running_loop().call_soon(order.append, "other work")
        order.append("frame")
        await take(self, data)

    monkeypatch.setattr(inbound.Inbound, "_take", take_and_note)
    send_together(sockets[1], [{"type": "dance"}] * 100)
    sockets[1].ask()

    assert order.index("other work") < 10


def test_a_stored_line_is_done_even_if_its_reply_cannot_be_drawn(
    table, sockets, monkeypatch, caplog
):
    draw = inbound.blocks_html

    def fail_once(*_):
        monkeypatch.setattr(inbound, "blocks_html", draw)
        raise KeyError("bug")

    monkeypatch.setattr(inbound, "blocks_html", fail_once)
    heard = sockets[1].ask(line("a", "hola\n/ayuda"))

    assert logged(table) == ["hola"]
    assert answers(heard) == [("done", "a")]
    assert "Something went wrong" in heard[-1]["reply"]
    assert "KeyError" in caplog.text
    caplog.clear()


def test_many_read_marks_take_one_commit_and_count_at_once(site, table, sockets, monkeypatch):
    _, ana, kerr = sockets
    posts = [table.say("Marta", f"línea {number}")[0]["id"] for number in range(6)]
    [whisper] = table.say("Marta", "/susurro Kerr: chis")
    saves, mark_read = [], history.mark_read
    monkeypatch.setattr(history, "mark_read", lambda *it: saves.append(mark_read(*it)))
    marks = table._session._room.read_marks

    site.run(marks._saving.acquire())  # or the clock could split them
    ana.ask(*({"type": "read", "post": id} for id in (*posts[:3], whisper["id"], "\0")))
    kerr.ask(*({"type": "read", "post": id} for id in reversed(posts)))
    site._loop.call_soon_threadsafe(marks._saving.release)

    unread = [table.connect(table[name]).greeting()[0]["unread"] for name in ("Ana", "Kerr")]
    assert [each[table.scene] for each in unread] == [3, 1]
    assert len(saves) == 1
