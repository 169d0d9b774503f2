"""A process that reads one log, so that no file can stall the server or use up its memory.

The file is its stdin. It writes `Report`s to stdout, each with its length in front. Given a
`Wanted` as its argument, they end with the messages.
"""

import sqlite3
import sys
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

import msgspec

from tirada.formats.logs import reading
from tirada.formats.logs.clocks import DateOrder, zone_named
from tirada.formats.logs.reading import Dated, Survey
from tirada.language import Phrase, Refusal, phrase
from tirada.worker_limits import keep_out_of_the_way

LENGTH_BYTES = 4
_MESSAGES_AT_ONCE = 250
_TEXT_AT_ONCE = 100_000


class Wanted(msgspec.Struct):
    order: DateOrder | None
    zone: str
    chats: set[int]


class Progress(msgspec.Struct, tag=True):
    done: int
    total: int


class Surveyed(msgspec.Struct, tag=True):
    survey: Survey


class Messages(msgspec.Struct, tag=True):
    some: list[Dated]


class Refused(msgspec.Struct, tag=True):
    reason: Phrase


Report: TypeAlias = Progress | Surveyed | Messages | Refused


def _send(report: Report) -> None:
    data = msgspec.json.encode(report)
    sys.stdout.buffer.write(len(data).to_bytes(LENGTH_BYTES) + data)
    sys.stdout.buffer.flush()


def _read(wanted: Wanted | None) -> None:
    with reading.opened(sys.stdin.buffer, lambda *it: _send(Progress(*it))) as log:
        _send(Surveyed(log.survey()))
        if wanted is None:
            return
        messages = log.messages(wanted.order, zone_named(wanted.zone), wanted.chats)
        while True:
            some, length = [], 0
            for each in islice(messages, _MESSAGES_AT_ONCE):
                some.append(each)
                if (length := length + len(each.message.text)) > _TEXT_AT_ONCE:
                    break
            if not some:
                return
            _send(Messages(some))


if __name__ == "__main__":
    keep_out_of_the_way()
    with suppress(BrokenPipeError):
        try:
            _read(msgspec.json.decode(sys.argv[1], type=Wanted | None))
        except Refusal as refusal:
            _send(Refused(refusal.phrase))
        except MemoryError:
            _send(Refused(phrase("log_file.unknown")))
        except sqlite3.OperationalError:  # its disk is full
            _send(Refused(phrase("storage.failed")))
