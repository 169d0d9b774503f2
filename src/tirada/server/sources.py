"""The clock and the operating system's randomness, which the rules are handed."""

import os
import secrets
import sys
import time

from tirada.library import FAIR_DICE
from tirada.table.draft import Sources

_DICE = FAIR_DICE

_ID_BYTES = 8
_IDS_AT_ONCE = 256

# Each line takes two ids, so they are drawn ahead. A forked process must not repeat its parent's.
_unused_ids: list[str] = []
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_unused_ids.clear)


def now() -> int:
    return time.time_ns() // 1_000_000


def new_id() -> str:
    while True:
        try:
            return _unused_ids.pop()  # atomic, so no two threads get the same
        except IndexError:
            drawn = secrets.token_bytes(_ID_BYTES * _IDS_AT_ONCE)
            _unused_ids.extend(drawn.hex(" ", _ID_BYTES).split())


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def sources() -> Sources:
    """Ids that start with their second go to the end of an index, rather than a page each."""
    moment = now()
    return Sources(_DICE, new_id, moment, f"{moment // 1000:08x}")
