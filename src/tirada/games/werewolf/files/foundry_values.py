"""Values as Foundry stores them."""

import html
import re
from typing import Any

from tirada.language import Refusal
from tirada.table.system.sheet_io import whole

NOTHING = (None, "", 0, "0")
_BREAK = re.compile(r"<(?:br|/p|/li|/div|/h[1-6])\b[^<>]{0,200}>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,1000}>")


def at(value: object, *path: str) -> dict[str, Any]:
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def number_in(value: object) -> int:
    """0 for a box that holds none, such as a difficulty that varies."""
    try:
        return whole(value)
    except Refusal:
        return 0


def plain_text(value: object) -> str:
    """Foundry's editor writes HTML."""
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", value))) if isinstance(value, str) else ""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
