import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect, select, text

from tirada.language import Refusal
from tirada.store.db import engines, rate_limits, revisions, schema
from tirada.store.db.rate_limits import Rate
from tirada.store.log import table_log
from tirada.store.maintenance import backups, restoring, upgrades
from tirada.store.posts import pictures
from tirada.store.posts.pictures import StoredPicture

NEXT_MIGRATION = """
from alembic import op
from sqlalchemy import Column, Text

revision, down_revision = "next", "{head}"

def upgrade():
    op.add_column("tables", Column("motto", Text))
    {then}
"""


def rows_of(url):
    with engines.opened(url) as engine, engines.reading(engine) as connection:
        return {
            name: set(connection.execute(select(table)).all())
            for name, table in schema.metadata.tables.items()
        }


def columns_of_tables(url):
    with engines.opened(url) as engine:
        return [column["name"] for column in inspect(engine).get_columns("tables")]


@pytest.fixture
def add_migration(table, tmp_path, monkeypatch):
    def add(then=""):
        head = table.read(lambda it: MigrationContext.configure(it).get_current_revision())
        folder = shutil.copytree(revisions.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions/next.py").write_text(NEXT_MIGRATION.format(head=head, then=then))
        monkeypatch.setattr(revisions, "MIGRATIONS", folder)

    return add


def test_the_migrations_build_the_schema(engine):
    def is_declared(name, kind, _):
        return kind != "table" or not name.startswith("search_words")

    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert compare_metadata(context, schema.metadata) == []


def test_a_migration_comes_after_a_backup(url, table, add_migration, tmp_path):
    before = rows_of(url)
    add_migration()

    upgrades.upgrade(url, tmp_path)
    upgrades.upgrade(url, tmp_path)

    [backup] = map(engines.sqlite_url, (tmp_path / "backups").iterdir())
    assert rows_of(backup) == before == rows_of(url)
    assert "motto" in columns_of_tables(url)
    assert "motto" not in columns_of_tables(backup)


def test_a_migration_that_fails_changes_nothing(url, add_migration, tmp_path):
    add_migration(then="op.execute('SELECT * FROM nowhere')")

    with pytest.raises(Refusal, match="nowhere"):
        upgrades.upgrade(url, tmp_path)

    assert "motto" not in columns_of_tables(url)


def test_an_older_backup_is_migrated_as_it_is_restored(url, table, add_migration, tmp_path):
    backups.back_up(url, tmp_path / "old.db")
    old, new = (engines.sqlite_url(tmp_path / name) for name in ("old.db", "new.db"))
    add_migration()

    restoring.restore(old, new, tmp_path, replace=False)

    assert rows_of(new) == rows_of(url)
    assert "motto" in columns_of_tables(new)
    assert "motto" not in columns_of_tables(old)


def test_data_from_a_newer_release_is_refused(url, table, tmp_path):
    table.write(lambda it: it.execute(text("UPDATE alembic_version SET version_num = '9999'")))

    with pytest.raises(Refusal, match=r"newer Tirada \(schema 9999\)"):
        upgrades.upgrade(url, tmp_path)


def test_a_restore_brings_back_every_row_and_keeps_what_it_replaced(url, table, tmp_path):
    table.write(pictures.save, table.id, StoredPicture("p", "m", "image/webp", bytes(range(256))))
    table.play("Marta", "/turnos Ana, Kerr", *["/tiro 1d6"] * table_log.SNAPSHOT_EVERY)
    then, backup = rows_of(url), engines.sqlite_url(tmp_path / "backup.db")
    backups.back_up(url, tmp_path / "backup.db")
    table.play("Marta", "después de la copia")
    later = rows_of(url)

    with pytest.raises(Refusal, match="--replace"):
        restoring.restore(backup, url, tmp_path, replace=False)
    assert rows_of(url) == later != then
    replaced = restoring.restore(backup, url, tmp_path, replace=True)

    assert rows_of(url) == then
    assert rows_of(engines.sqlite_url(replaced)) == later
    assert (tmp_path / "backup.db").stat().st_mode & 0o077 == 0


def journal_of(file):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("PRAGMA journal_mode").fetchone()[0]


def test_a_backup_is_restored_without_writing_to_it_or_beside_it(url, table, tmp_path):
    backup, target = tmp_path / "copies/backup.db", tmp_path / "new.db"
    backup.parent.mkdir()
    backups.back_up(url, backup)
    before = backup.parent.stat().st_mtime_ns, backup.read_bytes()

    restoring.restore(*map(engines.sqlite_url, (backup, target)), tmp_path, replace=False)

    assert (backup.parent.stat().st_mtime_ns, backup.read_bytes()) == before
    assert (journal_of(backup), journal_of(target)) == ("delete", "wal")


@pytest.mark.parametrize("start", [0, 3 * 4096])
def test_a_backup_replaces_a_damaged_database_which_is_kept(url, table, tmp_path, start):
    file = tmp_path / "damaged.db"
    backups.back_up(url, file)
    whole, target = file.read_bytes(), engines.sqlite_url(file)
    file.write_bytes(damaged := whole[:start].ljust(len(whole), b"\xff"))

    with pytest.raises(Refusal, match=r"is damaged\. With --replace"):
        restoring.restore(url, target, tmp_path, replace=False)
    kept = restoring.restore(url, target, tmp_path, replace=True)

    assert rows_of(target) == rows_of(url)
    assert (kept.parent, kept.read_bytes()) == (tmp_path / "backups", damaged)


@pytest.mark.parametrize("kind", ["missing", "text", "foreign"])
def test_what_is_no_backup_is_not_restored(url, table, tmp_path, kind):
    file, before = tmp_path / "backup.db", rows_of(url)
    if kind == "text":
        file.write_text("no soy una base de datos " * 100)
    elif kind == "foreign":
        with closing(sqlite3.connect(file)) as foreign:
            foreign.execute("CREATE TABLE recipes (name)")

    with pytest.raises(Refusal, match=r"backup\.db"):
        restoring.restore(engines.sqlite_url(file), url, tmp_path, replace=True)

    assert rows_of(url) == before


def test_a_rate_limit_allows_its_burst_and_then_one_for_each_interval(table):
    def uses(now, key="ana"):
        return sum(table.write(rate_limits.use, key, Rate(3, 1000), now) for _ in range(5))

    assert [uses(0), uses(999), uses(1000), uses(1000, "kerr"), uses(60_000)] == [3, 0, 1, 3, 3]


def test_what_the_first_release_left_in_its_tray_is_filed(database_url, tmp_path):
    url = engines.database_url(database_url, tmp_path)
    (tmp_path / "data").mkdir(exist_ok=True)
    with engines.opened(url) as engine, engines.writing(engine) as connection:
        revisions.migrate(connection, "0001")
        connection.exec_driver_sql(
            "INSERT INTO tray VALUES"
            " ('t', 7, 'e', 'ana 1', 'entry', 'told', 'p', 's', 9, 'post', 'map'),"
            " ('t', 8, 'f', NULL, 'entry', NULL, 'q', 's', 10, 'post', NULL)"
        )

    upgrades.upgrade(url, tmp_path)

    with engines.opened(url) as engine, engines.reading(engine) as connection:
        filed = schema.entries, schema.posts, schema.picture_uses
        entries, posts, uses = (sorted(map(tuple, connection.execute(it.select()))) for it in filed)
    assert entries == [
        ("t", 7, "e", "ana 1", "entry", None, "told"),
        ("t", 8, "f", None, "entry", None, None),
    ]
    assert posts == [("p", "t", "s", 9, "post"), ("q", "t", "s", 10, "post")]
    assert uses == [("t", "map", "p")]
