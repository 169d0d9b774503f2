"""A log's text, a piece at a time, from a file or from the ZIP that a phone wraps it in."""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import PurePosixPath
from typing import IO, Any, TypeVar
from zipfile import ZipFile

import ijson
import msgspec

from tirada.formats.logs.messages import LONGEST_TEXT, Unreadable
from tirada.formats.sheets.encodings import encoding_of
from tirada.language import Refusal

T = TypeVar("T")

MOST_MEGABYTES = 500
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
CHUNK = 64 * 1024
_LONGEST_LINE = 20 * LONGEST_TEXT
_CHAT_IN_A_ZIP = re.compile(r"_chat\.txt|.*whatsapp.*\.txt|result\.json", re.IGNORECASE)


class Source:
    def __init__(self, file: IO[bytes]) -> None:
        """The file must be seekable."""
        self.size = file.seek(0, 2)
        file.seek(0)
        if self.size <= MOST_BYTES and file.read(4) == b"PK\3\4":
            file, self.size = _unzipped(ZipFile(file))
        if self.size > MOST_BYTES:
            raise Refusal("log_file.too_large", megabytes=MOST_MEGABYTES)
        file.seek(0)
        start = file.read(16 * CHUNK)
        encoding = "utf-8" if start.isascii() and b"\0" not in start else encoding_of(start)
        if encoding is None:
            raise Refusal("log_file.unknown")
        self._file = file
        self._text = TextIOWrapper(file, encoding, "replace")
        self.head = self.rewound().text(CHUNK).lstrip()

    @property
    def position(self) -> int:
        return self._file.tell()

    def rewound(self) -> "Source":
        self._text.seek(0)
        return self

    def text(self, size: int) -> str:
        return self._text.read(size)

    def read(self, size: int) -> bytes:
        """As UTF-8, for the JSON parser."""
        return self.text(size).encode()

    def lines(self) -> Iterator[str]:
        self.rewound()
        while line := self._text.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise Refusal("log_file.long_line", limit=_LONGEST_LINE)
            yield line.removesuffix("\n")

    def items(self, prefix: str) -> Iterator[Any]:
        """The JSON values at that path."""
        yield from ijson.items(self.rewound(), prefix, use_float=True)


def _unzipped(bundle: ZipFile) -> tuple[IO[bytes], int]:
    members = [it for it in bundle.infolist() if not it.is_dir() and "__MACOSX" not in it.filename]
    chats = [it for it in members if _CHAT_IN_A_ZIP.fullmatch(PurePosixPath(it.filename).name)]
    if len(chats or members) != 1 or (chats or members)[0].flag_bits & 1:  # encrypted
        raise Refusal("log_file.which_in_zip")
    [chat] = chats or members
    return bundle.open(chat), chat.file_size


def shaped(value: object, shape: type[T]) -> T | Unreadable:
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError:
        return Unreadable.of(value)
