"""From a file's bytes to its text, whichever program saved it."""

import codecs

from tirada.language import Refusal

# The mark of UTF-32 begins with that of UTF-16, so it is tried first.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_NOT_TEXT = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")
_SAMPLE = 4096
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def decode(data: bytes) -> str:
    if wide := _wide_encoding(data):
        text = data.decode(wide, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            # Byte by byte, since a file that two editors have saved may hold both encodings.
            text = data.decode(errors="surrogateescape").translate(_WINDOWS)
    if data.startswith(_NOT_TEXT) or "\0" in text[:_SAMPLE].rstrip("\0"):
        raise Refusal("sheet_file.not_text")
    return text.replace("\ufeff", "").rstrip("\0\x1a")


def _wide_encoding(data: bytes) -> str | None:
    for marks, encoding in _MARKS.items():
        if data.startswith(marks):
            return encoding
    # With no mark, UTF-16 shows in the zero that goes with each Latin letter.
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) // 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
