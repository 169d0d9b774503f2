"""The process that opens one document. Its bytes come on stdin, and its `Contents` go to stdout."""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module

import msgspec

from tirada.formats.sheets.limits import MOST_CHARACTERS, MOST_IN_CELLS
from tirada.formats.sheets.office.contents import Contents, Kind
from tirada.worker_limits import keep_out_of_the_way

# Past what is read, so that the reader can say where it stopped.
_MOST_SENT = 10 * MOST_CHARACTERS


def _cut_short(parts: Iterable[str]) -> Iterator[str]:
    left = _MOST_SENT
    for part in parts:
        if part.strip() and left > 0:
            yield part[:left]
            left -= len(part)


if __name__ == "__main__":
    keep_out_of_the_way()
    # Only this kind's library is loaded.
    reader = import_module(f"{__package__}.{Kind(sys.argv[1])}")
    contents: Contents = reader.read(sys.stdin.buffer.read())
    contents = msgspec.structs.replace(contents, parts=list(_cut_short(contents.parts)))
    if (
        sum(1 + len(cell) for _, rows in contents.tabs for row in rows for cell in row)
        > MOST_IN_CELLS
    ):
        contents = Contents(is_too_long=True)
    sys.stdout.buffer.write(msgspec.msgpack.encode(contents))
