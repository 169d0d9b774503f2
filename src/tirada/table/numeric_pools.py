"""The spellings of a pool by numbers, which a game may read as its own and not as plain dice."""

import re

from tirada.table.attempt import Pool

_MODIFIERS = r"((?:\s*(?:\+\s*)?[-+−–]\s*[0-9]{1,9})*)\s*"
_D10S = re.compile(rf"\s*([0-9]{{0,9}})\s*d\s*10{_MODIFIERS}", re.IGNORECASE)
_NUMBER = re.compile(rf"\s*([0-9]{{1,9}}){_MODIFIERS}")
_MODIFIER = re.compile(r"([-+−–])\s*([0-9]+)")


def as_d10s(pool: Pool) -> Pool | None:
    """`4d10`, `4d10 + 5 - 1`."""
    return _read(_D10S, pool)


def as_number(pool: Pool) -> Pool | None:
    """`6`, `6 - 1`."""
    return _read(_NUMBER, pool)


def _read(spelling: re.Pattern[str], pool: Pool) -> Pool | None:
    match = spelling.fullmatch(pool.notation or "")
    if match is None:
        return None
    modifier = 0
    for sign, digits in _MODIFIER.findall(match[2]):
        modifier += int(digits) if sign == "+" else -int(digits)
    return Pool(dice=int(match[1] or 1), modifier=modifier)
