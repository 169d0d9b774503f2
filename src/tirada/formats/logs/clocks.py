"""Times that a file gives as someone's clock showed them, with no zone and perhaps no order."""

from datetime import UTC, datetime, tzinfo
from enum import StrEnum
from zoneinfo import ZoneInfo, available_timezones

import msgspec

from tirada.language import Refusal

WRITTEN = (
    r"(?P<a>\d{1,4})[./-](?P<b>\d{1,2})[./-](?P<c>\d{1,4})\.?,?\s+"
    r"(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    r"(?:\s*(?P<half>[AaPp])\.?\s*[Mm]\.?)?"
)
"""A date in figures and a time, as phones and browsers write them in Spanish and English."""


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


class WallClock(msgspec.Struct, frozen=True, array_like=True):
    year: int
    first: int
    second: int
    time: tuple[int, int, int]
    order: DateOrder | None = None  # unless it is the file's

    def read(self, order: DateOrder, zone: tzinfo = UTC) -> int | None:
        """None if there is no such day in that order."""
        month, day = self.first, self.second
        if (self.order or order) is DateOrder.DMY:
            month, day = day, month
        try:
            return milliseconds(datetime(self.year, month, day, *self.time, tzinfo=zone))
        except ValueError:
            return None

    def __str__(self) -> str:
        return f"{self.first}/{self.second}/{self.year}"


def written(parts: dict[str, str]) -> WallClock:
    """From the groups of `WRITTEN`."""
    a, b, c, hour = (int(parts[name]) for name in ("a", "b", "c", "hour"))
    if half := parts["half"]:
        hour = hour % 12 + 12 * (half in "Pp")
    time = hour, int(parts["minute"]), int(parts["second"] or 0)
    if a > 31:
        return WallClock(a, b, c, time, DateOrder.MDY)
    return WallClock(c + 2000 * (c < 100), a, b, time)


def of(moment: datetime) -> int | WallClock:
    if moment.tzinfo:
        return milliseconds(moment)
    time = moment.hour, moment.minute, moment.second
    return WallClock(moment.year, moment.month, moment.day, time, DateOrder.MDY)


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def zone_named(name: str) -> tzinfo:
    for known in available_timezones():
        if known.lower() == name.strip().lower():
            return ZoneInfo(known)
    raise Refusal("log_file.unknown_zone", zone=name[:60])


class Evidence:
    """What a file's dates say of their order."""

    def __init__(self) -> None:
        self.example: WallClock | None = None  # the first that reads two ways
        self._impossible = dict.fromkeys(DateOrder, 0)
        self._steps_back = dict.fromkeys(DateOrder, 0)
        self._last = dict.fromkeys(DateOrder, 0)
        self._day = 0, 0, 0

    def add(self, clock: WallClock) -> None:
        day = clock.year, clock.first, clock.second
        if clock.order or day == self._day:
            return
        self._day = day
        readings = {order: clock.read(order) for order in DateOrder}
        if not self.example and len(set(readings.values())) > 1:
            self.example = clock
        for order, at in readings.items():
            if at is None:
                self._impossible[order] += 1
            else:
                self._steps_back[order] += at < self._last[order]
                self._last[order] = at

    def order(self, *, is_in_sequence: bool) -> DateOrder | None:
        """None if it could be either."""
        if not self.example:
            return DateOrder.DMY
        for faults in (self._impossible, self._steps_back)[: 1 + is_in_sequence]:
            if len(clean := [order for order in DateOrder if not faults[order]]) == 1:
                return clean[0]
        return None
