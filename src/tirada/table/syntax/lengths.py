"""Reading a length, with its unit and either decimal mark."""

import re

from tirada.language import Refusal, fold

_METRES_IN = {
    unit: metres
    for metres, units in (
        (1.0, "m mts metro metros metre metres meter meters"),
        (1_000.0, "km kms kilometro kilometros kilometre kilometres kilometer kilometers"),
        (0.3048, "ft pie pies foot feet"),
        (0.9144, "yd yarda yardas yard yards"),
        (1_609.344, "mi milla millas mile miles"),
    )
    for unit in units.split()
}
_LENGTH = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<groups>(?:(?P<mark>[., ])\d{3})(?:(?P=mark)\d{3}){0,2})|\d{1,9})"
    r"(?:[.,'](?P<part>\d{1,6}))? ?(?P<unit>[a-z]*)\.?",
    re.ASCII,
)


def read_metres(typed: str) -> float:
    """`1.500 m` is fifteen hundred, but `1.500 km` could as well be one and a half."""
    found = _LENGTH.fullmatch(" ".join(fold(typed).split()))
    if found is None or (unit := _METRES_IN.get(found["unit"] or "m")) is None:
        raise Refusal("length.unreadable", text=typed[:40])
    whole = re.sub(r"\D", "", found["whole"])
    if unit > 1 and found["mark"] in (".", ",") and len(found["groups"]) == 4 and not found["part"]:
        readings = f"{whole} {found['unit']}", f"{round(int(whole) * unit / 1_000)} m"
        refusal = Refusal("length.ambiguous", text=typed, one=readings[0], other=readings[1])
        raise refusal.offering(typed, *readings)
    return float(f"{whole}.{found['part'] or 0}") * unit
