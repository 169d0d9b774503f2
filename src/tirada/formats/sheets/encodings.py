"""From a file's bytes to its text, whichever program saved it."""

import chardet

from tirada.language import Refusal

# A few lines of Spanish fit many code pages, so only the usual encodings are tried.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(data: bytes) -> str | None:
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)["encoding"]


def decode(data: bytes) -> str:
    if (encoding := encoding_of(data)) is None:
        raise Refusal("sheet_file.not_text")
    return data.decode(encoding, "replace")
