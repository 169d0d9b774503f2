"""A table as one file: gzipped JSON, one object a line. docs/storage.md describes it."""

import gzip
import zlib
from collections.abc import Iterator
from typing import IO

import msgspec

from tirada.games import GAMES
from tirada.language import Refusal
from tirada.server.common.refusals import TooLarge
from tirada.store.posts.pictures import StoredPicture
from tirada.table.model import codec
from tirada.table.model.events import Entry
from tirada.table.model.ruleset import Ruleset

VERSION = 1
_MOST_UNPACKED_MEGABYTES = 2000
_LONGEST_LINE = 16 * 1024 * 1024


class _Header(msgspec.Struct):
    tirada_archive: int
    game: str = ""


class _Part(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    entry: msgspec.Raw = msgspec.Raw()
    picture: StoredPicture | None = None
    end: int | None = None  # how many entries and pictures came before


def header_line(game: Ruleset) -> bytes:
    return _line(_Header(VERSION, game.id))


def entry_line(entry: Entry) -> bytes:
    return b'{"entry":%s}\n' % codec.encode(entry)


def picture_line(picture: StoredPicture) -> bytes:
    return _line({"picture": picture})


def end_line(parts: int) -> bytes:
    return _line({"end": parts})


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


class ArchiveReader:
    """Reads from the start of a file, a line at a time."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self.line = 0
        self._unpacked = gzip.GzipFile(fileobj=file, mode="rb")
        try:
            header = msgspec.json.decode(self._next_line(), type=_Header)
        except (OSError, EOFError, zlib.error, ValueError, RecursionError, msgspec.DecodeError):
            raise Refusal("archive.not_an_archive") from None
        if header.tirada_archive > VERSION or header.game not in GAMES:
            raise Refusal("archive.newer")
        self.game = GAMES[header.game]

    @property
    def bytes_read(self) -> int:
        return self._unpacked.tell()

    def __iter__(self) -> Iterator[Entry | StoredPicture]:
        while (part := msgspec.json.decode(self._next_line(), type=_Part)).end is None:
            yield part.picture or codec.decode_entry(bytes(part.entry))
        if part.end != self.line - 2 or self._unpacked.read(1):
            raise ValueError("lines are missing, or follow the last")

    def _next_line(self) -> bytes:
        self.line += 1
        line = self._unpacked.readline(_LONGEST_LINE)
        if self.bytes_read > _MOST_UNPACKED_MEGABYTES * 1024 * 1024:
            raise TooLarge("archive.unpacks_too_large", megabytes=_MOST_UNPACKED_MEGABYTES)
        if len(line) == _LONGEST_LINE:
            raise ValueError("a line is too long")
        if not line.endswith(b"\n"):
            raise EOFError("it ends before its last line")
        return line
