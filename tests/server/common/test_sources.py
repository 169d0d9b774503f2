"""Ids are drawn ahead of time, and must still never repeat."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tirada.server.common.sources import new_id, sources


def test_threads_never_get_the_same_id():
    with ThreadPoolExecutor(4) as threads:
        batches = threads.map(lambda _: [new_id() for _ in range(2000)], range(4))
        ids = {id for batch in batches for id in batch}
    assert len(ids) == 8000
    assert all(re.fullmatch("[0-9a-f]{16}", id) for id in ids)


def test_the_ids_of_posts_sort_by_their_second_and_not_within_it(monkeypatch):
    ids = []
    for second in range(1_800_000_000, 1_800_000_300):
        monkeypatch.setattr("tirada.server.common.sources.now", lambda second=second: second * 1000)
        ids.append(sources().stamped_id())
    at_once = [sources().stamped_id() for _ in range(300)]

    assert ids == sorted(ids)
    assert at_once != sorted(at_once)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_repeat_its_parents_ids():
    new_id()
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        os.write(writing, new_id().encode())
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        theirs = pipe.read()
    os.waitpid(child, 0)
    assert theirs not in ("", new_id())
