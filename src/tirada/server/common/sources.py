"""The clock and the operating system's randomness, which the rules are handed."""

import secrets
import time

from tirada.library import FAIR_DICE
from tirada.table.drafting.draft import Sources

_DICE = FAIR_DICE

_ID_BYTES = 8


def now() -> int:
    return time.time_ns() // 1_000_000


def new_id() -> str:
    return secrets.token_hex(_ID_BYTES)


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def sources() -> Sources:
    """Ids that start with their second go to the end of an index, rather than a page each."""
    moment = now()
    return Sources(_DICE, new_id, moment, f"{moment // 1000:08x}")
