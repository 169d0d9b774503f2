"""News is drawn while its commit waits for the disk, and sent only if that goes through."""

import json
import threading

import pytest

from tests.groups import PATIENCE
from tests.servers import eventually
from tests.sockets.talk import answers, line, words
from tirada.server.page import responses
from tirada.store import StorageFailed
from tirada.store.group_commit import GroupCommit


class Disk:
    """Each commit waits until it is let through."""

    def __init__(self):
        self.ready = threading.Event()
        self.is_full = False


@pytest.fixture
def disk(sockets, monkeypatch):
    disk, store = Disk(), GroupCommit._store

    def wait_and_store(commits, runs):
        assert disk.ready.wait(PATIENCE)
        if disk.is_full:
            raise StorageFailed("storage.failed")
        return store(commits, runs)

    monkeypatch.setattr(GroupCommit, "_store", wait_and_store)
    yield disk
    disk.ready.set()


@pytest.fixture
def drawn(sockets, monkeypatch):
    posts, draw = [], responses.post_html
    monkeypatch.setattr(
        responses, "post_html", lambda it, **how: posts.append(it) or draw(it, **how)
    )
    return posts


def test_a_post_is_drawn_once_before_it_is_stored_and_sent_after(sockets, disk, drawn):
    marta, ana, kerr = sockets
    ana.connection.send(json.dumps(line("a", "hola")))
    eventually(lambda: drawn)
    assert marta.ask() == kerr.ask() == []

    disk.ready.set()

    assert words(ana.ask()) == words(marta.ask()) == words(kerr.ask()) == ["hola"]
    assert len(drawn) == 1


def test_what_was_drawn_for_a_commit_that_fails_reaches_nobody(sockets, disk, drawn):
    _, ana, kerr = sockets
    ana.connection.send(json.dumps(line("a", "perdido")))
    eventually(lambda: drawn)
    disk.is_full = True
    disk.ready.set()

    assert [it["type"] for it in ana.ask()] == ["refused"]
    assert kerr.ask() == []

    disk.is_full = False
    assert answers(ana.ask(line("b", "otro"))) == [("done", "b")]
    assert words(kerr.ask()) == ["otro"]


def test_a_member_who_connects_while_a_post_is_being_stored_gets_it(table, sockets, disk, drawn):
    ana = sockets[1]
    ana.connection.send(json.dumps(line("a", "hola")))
    eventually(lambda: drawn)
    late = table.connect(table["Kerr"])
    assert words(late.greeting()) == []

    disk.ready.set()

    assert words(ana.ask()) == words(late.ask()) == ["hola"]


def test_a_fault_in_rehearsing_costs_nobody_the_post(sockets, monkeypatch, caplog):
    _, ana, kerr = sockets
    faults, draw = [KeyError("bug")], responses.post_html

    def fail_once(post, **how):
        if faults:
            raise faults.pop()
        return draw(post, **how)

    monkeypatch.setattr(responses, "post_html", fail_once)

    assert words(ana.ask(line("a", "hola"))) == words(kerr.ask()) == ["hola"]
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [KeyError]
    caplog.clear()
