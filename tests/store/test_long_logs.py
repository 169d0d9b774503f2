"""What a query costs does not grow with the log."""

import pytest

from tirada.store import catch_up, engines, history, log, pictures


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
