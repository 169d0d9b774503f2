"""A process that answers heavy queries, one at a time, and that the server may kill.

Questions come on stdin and reports go out on stdout, as pickles with their length in front.
It ends when its server does, since both pipes close.
"""

import logging
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, TypeAlias, TypeVar

from tirada.language import Refusal
from tirada.server.common.sources import sources
from tirada.worker_limits import keep_out_of_the_way

T = TypeVar("T")

LENGTH_BYTES = 4
_PROGRESS_SECONDS = 0.1

Work: TypeAlias = Callable[..., T]
"""It takes a state, `sources` and `report_progress`. It is pickled, and so is its answer."""
Report: TypeAlias = (
    tuple[Literal["progress"], tuple[int, int]]
    | tuple[Literal["answer"], Any]
    | tuple[Literal["refusal"], Refusal]
)


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(LENGTH_BYTES) + data


def _send(report: Report) -> None:
    sys.stdout.buffer.write(framed(report))
    sys.stdout.buffer.flush()


def _answer(question: bytes) -> Report:
    last_report = 0.0

    def report_progress(done: int, total: int) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= _PROGRESS_SECONDS:
            last_report = time.monotonic()
            _send(("progress", (done, total)))

    try:
        work, state = pickle.loads(question)
        return "answer", work(state, sources=sources(), report_progress=report_progress)
    except Refusal as refusal:
        return "refusal", refusal
    except MemoryError:
        return "refusal", Refusal("query.too_much_memory")
    except BrokenPipeError:
        raise
    except Exception:
        logging.getLogger("tirada.server").exception("A query failed")
        return "refusal", Refusal("server.fault")


if __name__ == "__main__":
    keep_out_of_the_way()
    with suppress(BrokenPipeError):
        while length := int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES)):
            _send(_answer(sys.stdin.buffer.read(length)))
