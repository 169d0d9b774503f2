"""The clock and the operating system's randomness, which the rules are handed."""

import secrets
import time

from tirada.dice.source import RandomDice
from tirada.table.draft import Sources

_DICE = RandomDice(secrets.randbelow)


def now() -> int:
    return time.time_ns() // 1_000_000


def new_id() -> str:
    return secrets.token_hex(8)


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def sources() -> Sources:
    return Sources(_DICE, new_id, now())
