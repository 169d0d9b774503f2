"""An entry in SQLite's tray is in the log as much as any other, and nothing goes in twice."""

import asyncio
import random
import sqlite3
import threading

import pytest
from sqlalchemy import func, select

from tests.groups import PATIENCE
from tests.store.pending import pending
from tirada.language import Language
from tirada.store import (
    Database,
    catch_up,
    engines,
    group_commit,
    history,
    log,
    pictures,
    restoring,
    schema,
    search,
    tray,
)
from tirada.store.appends import Moment, prepare
from tirada.store.group_commit import GroupCommit
from tirada.store.pictures import StoredPicture

pytestmark = pytest.mark.anyio


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/data/tirada.db"


@pytest.fixture
def database(url):
    database = Database(url)
    yield database
    database.close()


@pytest.fixture
async def commits(database, table):
    commits = GroupCommit(database, str)
    await play(commits, table, "Marta", "La primera siempre se archiva.")
    return commits


async def play(commits, table, name, line):
    """As a server stores it. Its command id is its seq."""
    basis, known = Moment(table.seq, table.model.state), dict(table.model.posts)
    assert table.model.play(table.model.member(name), line).refusal is None
    table.seq += 1
    entry = table.model.log[-1]
    assert await commits.append([prepare(table.id, basis, entry, known, str(table.seq), "{}")])


def in_tray(table):
    return table.read(lambda it: it.scalar(select(func.count()).select_from(schema.tray)))


def all_that_is_read(table):
    while table.write(search.index_some, table.id):
        pass
    lens, ana = table.lens("Kerr"), table.model.member("Ana").id
    return [
        table.read(log.load_state, table.id),
        table.read(log.entries_after, table.id, 0),
        table.read(log.load_posts, table.id, table.model.posts),
        table.read(log.first_answer, table.id, ana, str(table.seq)),
        table.read(catch_up.cursor_now, lens),
        table.read(catch_up.changes_since, lens, table.model.log[-4].id),
        table.read(history.page_before, lens, table.scene, None),
        table.read(history.page_from_unread, lens, table.scene),
        table.read(history.unread_counts, lens),
        table.read(search.search, lens, Language.SPANISH, "puerta", None),
        table.read(pictures.shown, lens, "map"),
    ]


async def fill_tray(commits, table):
    table.write(pictures.save, table.id, StoredPicture("map", "someone", "image/webp", b"..."))
    for line in ("/tiro 2d6", "/susurro Marta: chis", "/imagen img:map", "Abro la puerta."):
        await play(commits, table, "Ana", line)
    assert in_tray(table) == 4


async def test_it_reads_the_same_before_and_after_it_is_filed(commits, table):
    await fill_tray(commits, table)
    before = all_that_is_read(table)
    table.write(tray.empty)

    assert all(before)
    assert in_tray(table) == 0
    assert all_that_is_read(table) == before


async def test_it_moves_to_postgres_with_the_rest(commits, table, url, postgres_url, tmp_path):
    await fill_tray(commits, table)
    before, target = all_that_is_read(table), engines.database_url(postgres_url, tmp_path)

    restoring.restore(url, target, tmp_path, replace=False)

    with engines.opened(target) as table.engine:
        assert in_tray(table) == 0
        assert all_that_is_read(table) == before


@pytest.mark.parametrize("clash", ["seq", "command"])
@pytest.mark.parametrize("first_is", ["in the tray", "filed", "left by a killed server"])
async def test_nothing_goes_in_twice(commits, database, table, clash, first_is):
    first = pending(table, "Ana", "uno", "a")
    again = pending(table, "Ana", "dos", *(("b",) if clash == "seq" else ("a", table.seq + 2)))
    assert await commits.append([first])
    assert in_tray(table) == 1
    if first_is == "filed":
        assert not await commits.append([pending(table, "Kerr", "tarde")])
        assert in_tray(table) == 0
    elif first_is == "left by a killed server":
        commits = GroupCommit(database, str)

    assert not await commits.append([again])
    assert table.read(log.entries_after, table.id, table.seq) == [first.logged]


async def test_a_run_that_repeats_a_command_leaves_no_trace(commits, table):
    run = [pending(table, "Ana", "uno", "a", table.seq + step) for step in (1, 2)]

    assert not await commits.append(run)
    assert table.read(log.entries_after, table.id, table.seq) == []


async def test_any_play_is_stored_as_it_happened_and_the_tray_stays_small(
    commits, table, monkeypatch
):
    monkeypatch.setattr(tray, "MOST_BYTES", 2000)
    seeded, held = random.Random(1), set()
    rare = ["/turnos Ana, Kerr", "/plazo 8 h", "uno\n/ooc dos"]
    while table.seq < log.SNAPSHOT_EVERY + 20:
        line = seeded.choice(["hola", "/tiro 3d6"] * 20 + rare)
        await play(commits, table, "Marta", line)
        if line == "/tiro 3d6" and seeded.random() < 0.1:
            await play(commits, table, "Marta", "/deshacer")
        held.add(in_tray(table))

    assert 2 < max(held) < 10
    assert table.read(log.load_state, table.id) == (table.seq, table.model.state)
    assert table.read(log.load_posts, table.id, table.model.posts) == table.model.posts
    assert table.read(lambda it: it.scalar(select(schema.snapshots.c.seq))) == log.SNAPSHOT_EVERY
    assert table.read(log.tables_due, 10**15) == [table.id]


def test_reading_both_never_walks_a_long_log(table):
    def steps(work, *arguments):
        """Of SQLite's own machine, in hundreds."""
        taken = []
        with engines.reading(table.engine) as connection:
            driver = connection.connection.dbapi_connection
            driver.set_progress_handler(lambda: taken.append(1), 100)
            work(connection, *arguments)
            driver.set_progress_handler(None, 0)
        return len(taken)

    def costs():
        post = table.play("Ana", "aguja")
        lens = table.lens("Kerr")
        return [
            steps(log.entries_after, table.id, 0, 50),
            steps(log.load_posts, table.id, [post.id]),
            steps(log.first_answer, table.id, "nobody", "a"),
            steps(log.seq_of, table.id, "none"),
            steps(catch_up.cursor_now, lens),
            steps(history.find, lens, post.id),
            steps(history.page_before, lens, table.scene, None),
            steps(history.page_after, lens, table.scene, 0),
            steps(pictures.shown, lens, "none"),
        ]

    table.play("Ana", *["paja"] * 100)
    short = costs()
    table.play("Ana", *["paja"] * 3000)

    assert [long - it for long, it in zip(costs(), short, strict=True) if long > it + 2] == []


async def test_a_checkpoint_comes_after_the_answer_to_the_entry_that_made_it_due(
    commits, database, table, monkeypatch
):
    checkpoint, answered = database.checkpoint_here, threading.Event()
    monkeypatch.setattr(database, "checkpoint_here", lambda: (answered.wait(), checkpoint()))
    monkeypatch.setattr(group_commit, "ENTRIES_A_CHECKPOINT", 2)
    file = engines.sqlite_file(database.url)

    try:
        await asyncio.wait_for(play(commits, table, "Ana", "a salvo"), PATIENCE)
        assert b"a salvo" not in file.read_bytes()
    finally:
        answered.set()
    await play(commits, table, "Ana", "luego")

    assert b"a salvo" in file.read_bytes()
    assert b"luego" not in file.read_bytes()


async def test_the_writer_outlives_a_checkpoint_that_fails(commits, database, table, monkeypatch):
    def refuse_pragmas(action, *names):
        if action == sqlite3.SQLITE_PRAGMA:
            refused.append(names[0])
            return sqlite3.SQLITE_DENY
        return sqlite3.SQLITE_OK

    refused = []
    await database.write(lambda it: it.connection.dbapi_connection.set_authorizer(refuse_pragmas))
    monkeypatch.setattr(group_commit, "ENTRIES_A_CHECKPOINT", 1)
    for text in ("uno", "dos"):
        await asyncio.wait_for(play(commits, table, "Ana", text), PATIENCE)

    assert refused[0] == "wal_checkpoint"
    assert in_tray(table) == 2
