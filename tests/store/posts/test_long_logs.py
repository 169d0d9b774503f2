"""What a query costs does not grow with the log."""

import pytest

from tirada.store.db import engines
from tirada.store.log import table_log
from tirada.store.posts import catch_up, history, pictures


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/data/tirada.db"


def test_no_query_walks_a_long_log(table):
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
        scope = table.scope("Kerr")
        return [
            steps(table_log.entries_after, table.id, 0, 50),
            steps(table_log.load_posts, table.id, [post.id]),
            steps(table_log.first_answer, table.id, "nobody", "a"),
            steps(table_log.seq_of, table.id, "none"),
            steps(catch_up.cursor_now, scope),
            steps(history.find, scope, post.id),
            steps(history.page_before, scope, table.scene, None),
            steps(history.page_after, scope, table.scene, 0),
            steps(pictures.shown, scope, "none"),
        ]

    table.play("Ana", *["paja"] * 100)
    short = costs()
    table.play("Ana", *["paja"] * 3000)

    assert [long - it for long, it in zip(costs(), short, strict=True) if long > it + 2] == []
