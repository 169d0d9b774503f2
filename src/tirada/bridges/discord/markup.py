"""Messages as Discord takes them, with users' text kept from being read as its markup."""

import re

import discord

from tirada.bridges.common.pieces import Piece, Size

# The library's own escaping leaves lists, timestamps and some links alive.
_SPECIAL = re.compile(r"(https?://[\w./?=&%#:+~-]*[\w/])|([\\*_~|`>#\[\]<-]|(?<=\d)\.(?= ))|@")
_MARKS = {"": "", "bold": "**", "italic": "*"}


def _safe(text: str) -> str:
    return _SPECIAL.sub(
        lambda it: f"<{it[1]}>" if it[1] else f"\\{it[2]}" if it[2] else "@\u200b", text
    )


SIZE = Size(2000, lambda text: len(_safe(text).encode("utf-16-le")) // 2)


def content_of(piece: Piece) -> str:
    parts = []
    for text, style in piece.spans:
        # A mark beside a space is not read as one.
        before, words, after = text.partition(text.strip()) if text.strip() else (text, "", "")
        mark = _MARKS[style] if words else ""
        parts.append(f"{before}{mark}{_safe(words)}{mark}{after}")
    return "".join(parts).strip()


def view_of(piece: Piece) -> discord.ui.View:
    """Only its look. Presses are heard as they come, so that they outlive a restart."""
    view = discord.ui.View(timeout=None)
    for key in piece.keys:
        view.add_item(discord.ui.Button(label=key.label, custom_id=key.data))
    view.stop()
    return view
