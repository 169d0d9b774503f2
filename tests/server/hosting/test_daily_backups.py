import os
import time

from tests.support.servers import eventually
from tirada.server.common.options import Options
from tirada.server.hosting import daily_backups
from tirada.store.db import engines, settings
from tirada.store.maintenance import upgrades


def old_files(folder, *names):
    (folder / "backups").mkdir(parents=True)
    for name in names:
        (folder / "backups" / name).touch()
        os.utime(folder / "backups" / name, (time.time() - 90_000,) * 2)


def names_in(folder):
    return sorted(each.name for each in (folder / "backups").iterdir())


DAILY = [f"daily-2020010{day}-000000-000000.db" for day in (1, 2, 3)]


def test_one_is_taken_when_due_and_only_older_daily_ones_go(database_url, tmp_path):
    folder = tmp_path / "data"
    url = engines.database_url(database_url, folder)
    upgrades.upgrade(url, folder)
    with engines.opened(url) as engine, engines.writing(engine) as connection:
        settings.put(connection, "marker", "kept")
    others = ["before-upgrade-20190101-000000-000000.db", "daily-mine.db"]
    old_files(folder, *DAILY, *others)

    with daily_backups.taken(Options(database_url, str(folder)), keep=2, look_every=0.05):
        eventually(lambda: DAILY[1] not in names_in(folder))

    [new] = set(names_in(folder)) - {*others, DAILY[2]}
    assert len(names_in(folder)) == 4
    assert not daily_backups.is_due(folder)
    copy = engines.sqlite_url(folder / "backups" / new)
    with engines.opened(copy) as engine, engines.reading(engine) as connection:
        assert settings.get(connection, "marker") == "kept"


def test_a_failure_is_logged_and_costs_no_backup(tmp_path, caplog):
    old_files(tmp_path, *DAILY)
    (tmp_path / "tirada.db").write_text("damaged")
    options = Options(f"sqlite:///{tmp_path}/tirada.db", str(tmp_path))

    with daily_backups.taken(options, keep=1, look_every=0.05):
        eventually(lambda: "The daily backup failed" in caplog.text)

    assert names_in(tmp_path) == DAILY
