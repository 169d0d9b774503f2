import asyncio

import pytest
from sqlalchemy import update

from tests.store.log.pending import pending
from tirada.language import Refusal
from tirada.store import Database
from tirada.store.db import schema
from tirada.store.log import table_log
from tirada.store.log.group_commit import GroupCommit
from tirada.store.people import seats


def post_ids(*appends):
    return [it.logged.changes[0].post.id for it in appends]


def test_of_two_entries_for_one_place_only_the_first_leaves_a_trace(table, other_table):
    first, late = pending(table, "Ana", "uno"), pending(table, "Kerr", "dos")
    elsewhere = pending(other_table, "Ana", "tres")

    assert table.write(table_log.append, [[first]]) == [True]
    assert table.write(table_log.append, [[late], [elsewhere]]) == [False, True]

    assert list(table.read(table_log.load_posts, table.id, post_ids(first, late))) == post_ids(
        first
    )
    assert table.read(table_log.entries_after, table.id, table.seq) == [first.logged]


@pytest.mark.parametrize("clash", ["first place", "last command"])
def test_a_run_that_cannot_go_in_whole_leaves_no_trace(table, other_table, clash):
    first = pending(table, "Ana", "uno", "a")
    start = table.seq + (1 if clash == "first place" else 2)
    run = [
        pending(table, "Kerr", "dos", "b", start),
        pending(table, "Ana", "tres", "a" if clash == "last command" else "c", start + 1),
    ]
    elsewhere = [pending(other_table, "Ana", "cuatro", seq=other_table.seq + n) for n in (1, 2)]

    assert table.write(table_log.append, [[first]]) == [True]
    assert table.write(table_log.append, [run, elsewhere]) == [False, True]

    assert table.read(table_log.entries_after, table.id, table.seq) == [first.logged]
    assert table.read(table_log.load_posts, table.id, post_ids(*run)) == {}
    assert len(table.read(table_log.entries_after, other_table.id, other_table.seq)) == 2


def test_a_command_id_is_used_once_by_each_member(table):
    first = pending(table, "Ana", "/tiro 1d6", "a")
    again = pending(table, "Ana", "/tiro 1d6", "a", table.seq + 2)
    anothers = pending(table, "Kerr", "/tiro 1d6", "a", table.seq + 2)

    assert [table.write(table_log.append, [[it]])[0] for it in (first, again, anothers)] == [
        True,
        False,
        True,
    ]
    ana = table.model.member("Ana").id
    assert table.read(table_log.first_answer, table.id, ana, "a") == (first.logged, None)


def test_opening_a_long_table_reads_only_the_entries_after_its_snapshot(table):
    table.play("Marta", "/turnos Ana, Kerr", *["/siguiente", "/tiro 2d6"] * 110, "/deshacer")
    assert table.seq > table_log.SNAPSHOT_EVERY
    spoil = update(schema.entries).where(schema.entries.c.seq <= table_log.SNAPSHOT_EVERY)
    table.write(lambda connection: connection.execute(spoil.values(data="unreadable")))

    assert table.read(table_log.load_state, table.id) == (table.seq, table.model.state)


def test_an_unreadable_snapshot_is_rebuilt_from_the_log(table):
    table.play("Marta", "/turnos Ana, Kerr", *["/siguiente"] * table_log.SNAPSHOT_EVERY)
    spoil = update(schema.snapshots).values(data='{"format": 0}')
    assert table.write(lambda connection: connection.execute(spoil).rowcount) == 1

    assert table.read(table_log.load_state, table.id) == (table.seq, table.model.state)


def test_an_entry_from_a_newer_release_is_refused_rather_than_misread(table):
    newer = update(schema.entries).values(data='{"format":99,"id":"x","at":0,"events":[]}')
    table.write(lambda connection: connection.execute(newer))

    with pytest.raises(Refusal, match="needs an upgrade"):
        table.read(table_log.load_state, table.id)


def test_a_removed_member_loses_their_seat_there_and_nowhere_else(table, other_table):
    table.play("Marta", "/expulsar Ana")

    assert list(table.read(seats.seats_of, "Ana")) == [other_table.id]


def test_a_table_is_due_from_its_reminder_until_the_deadline_is_lifted(table):
    table.play("Marta", "/turnos Ana, Kerr", "/plazo 8 h")
    reminder = 6 * 3_600_000

    assert table.read(table_log.tables_due, reminder - 1) == []
    assert table.read(table_log.tables_due, reminder) == [table.id]
    table.play("Marta", "/plazo no")
    assert table.read(table_log.tables_due, reminder) == []


@pytest.mark.anyio
async def test_a_bad_entry_does_not_fail_its_group(url, table, other_table):
    database = Database(url)
    commits = GroupCommit(database, str)
    bad = [pending(table, "Ana", "cannot be stored", "\ud800")]
    innocent = [pending(other_table, "Ana", "shares a group with it")]

    outcomes = asyncio.gather(commits.append(bad), commits.append(innocent), return_exceptions=True)
    refusal, stored = await outcomes
    database.close()

    assert isinstance(refusal, Refusal)
    assert stored is True


@pytest.mark.anyio
async def test_a_crowd_of_runs_is_settled_whole(url, table):
    database = Database(url)
    commits = GroupCommit(database, str)
    rivals = [[pending(table, "Ana", "para el mismo sitio", f"c{n}")] for n in range(150)]
    rivals[20] = [pending(table, "Ana", "cannot be stored", "\ud800")]

    outcomes = asyncio.gather(*map(commits.append, rivals), return_exceptions=True)
    outcomes = await outcomes
    database.close()

    assert (outcomes.count(True), outcomes.count(False)) == (1, 148)
