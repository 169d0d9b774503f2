"""Excel, OpenDocument, Word and PDF files.

Their libraries run in a process of their own, since a small file can ask for any amount of time
and memory.
"""

import subprocess
import sys
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import msgspec

from tirada.formats.sheets.limits import (
    MOST_IN_CELLS,
    MOST_PAGES,
    MOST_SECONDS,
    MOST_UNPACKED_MEGABYTES,
    MOST_WORDS,
)
from tirada.formats.sheets.office.contents import Contents, Kind
from tirada.language import Refusal

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def kind_of(data: bytes) -> Kind | None:
    """By what it holds, whatever it is called. None for any other file."""
    if data.lstrip().startswith(b"%PDF"):
        return Kind.PDF
    if data.startswith(_OLD_OFFICE) and _has_stream(data, "EncryptedPackage"):
        raise Refusal("sheet_file.password")
    if data.startswith(b"{\\rtf") or (
        data.startswith(_OLD_OFFICE) and _has_stream(data, "WordDocument")
    ):
        raise Refusal("sheet_file.old_word")
    if data.startswith(_OLD_OFFICE):
        return Kind.SPREADSHEET
    return _kind_of_zip(data) if data.startswith(b"PK\x03\x04") else None


def _has_stream(data: bytes, name: str) -> bool:
    return f"{name}\0".encode("utf-16-le") in data


def _kind_of_zip(data: bytes) -> Kind:
    try:
        with ZipFile(BytesIO(data)) as archive:
            sizes = [(each.filename, each.file_size) for each in archive.infolist()]
    except (BadZipFile, NotImplementedError, ValueError):
        raise Refusal("sheet_file.damaged") from None
    if sum(size for _, size in sizes) > MOST_UNPACKED_MEGABYTES << 20:
        raise Refusal("sheet_file.unpacks_too_large", megabytes=MOST_UNPACKED_MEGABYTES)
    folders = {name.partition("/")[0] for name, _ in sizes}
    # OpenDocument puts its type first, and uncompressed, to be found like this.
    if "xl" in folders or b"opendocument.spreadsheet" in data[:200]:
        return Kind.SPREADSHEET
    if "word" in folders:
        return Kind.WORD
    if "content.xml" in folders or "encrypted-package" in folders:
        return Kind.OPEN_TEXT
    raise Refusal("sheet_file.not_text")


def read(kind: Kind, data: bytes) -> Contents:
    # -P keeps the folder that Tirada was started from off the module path.
    command = [sys.executable, "-P", "-m", f"{__name__}.worker", kind]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise Refusal("sheet_file.too_slow", seconds=MOST_SECONDS) from None
    if done.returncode:
        # Each library fails in its own ways, some of which end the process.
        raise Refusal("sheet_file.damaged") from OSError(done.stderr.decode(errors="replace"))
    contents = msgspec.msgpack.decode(done.stdout, type=Contents)
    if contents.is_locked:
        raise Refusal("sheet_file.password")
    if contents.is_too_long and kind is Kind.CELLS:
        raise Refusal("sheet_file.many_cells", limit=MOST_IN_CELLS)
    if contents.is_too_long:
        raise Refusal("sheet_file.long_pdf", pages=MOST_PAGES, words=MOST_WORDS)
    if kind is Kind.PDF and not any(contents.pages):
        raise Refusal("sheet_file.scanned")
    return contents
