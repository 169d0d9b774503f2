"""Reading a day that is to come, as people write one."""

import re
from calendar import monthrange, timegm
from itertools import count
from typing import TypeAlias

from tirada.language import Label, Refusal, fold, phrase
from tirada.table.syntax.words import spellings

Date: TypeAlias = tuple[int, int, int]
"""Year, month and day."""

DAY = 86_400_000
_SPANS = {"d": 1, "s": 7, "w": 7, "m": 30}
_IN_WORDS = {"semana": "7d", "week": "7d"}
_DAYS_AHEAD = {"manana": 1, "tomorrow": 1, "pasado manana": 2}
_ZONES = (-8 * DAY // 24, 2 * DAY // 24)  # from Tijuana to Madrid: the writer's is not known
_COUNTS = {
    word: count
    for count, words in enumerate(("un una a one", "dos two", "tres three", "cuatro four"), 1)
    for word in words.split()
} | {"quince": 15}
_SPAN = re.compile(
    rf"(\d{{1,3}}|{'|'.join(_COUNTS)}) ?(d|dias?|days?|semanas?|weeks?|mes(?:es)?|months?)"
)
_FILLER = re.compile(
    r"\b(?:el|la|the|on|este|this|proxim[oa]|next|que viene|dentro de|in|dia(?= \d))\b"
)
_WEEKDAYS = {
    spelling: place
    for place, names in enumerate(
        (
            *("lunes monday", "martes tuesday", "miercoles wednesday", "jueves thursday"),
            *("viernes friday", "sabado saturday", "domingo sunday"),
        )
    )
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "mar"  # March
}
_DAY_ALONE = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_ISO = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d\d|\d{4}))?")
_DAY_FIRST = re.compile(
    r"(\d\d?)(?:st|nd|rd|th)? ?(?:de |of )?([a-z]{3,})\.?,?(?: (?:del? )?(\d{4}))?"
)
_MONTH_FIRST = re.compile(r"([a-z]{3,})\.? (\d\d?)(?:st|nd|rd|th)?,?(?: (\d{4}))?")


def noon_of(date: Date) -> int:
    """In UTC, which is that day nearly everywhere."""
    return timegm((*date, 12, 0, 0)) * 1000


def in_words(date: Date) -> Label:
    return phrase("day.of_month", day=date[2], month=phrase(f"date.month.{date[1]}"))


def date_at(time: int) -> Date:
    def has_begun(year: int, month: int) -> bool:
        return timegm((year, month, 1, 0, 0, 0)) * 1000 <= time

    year = next(it for it in count(1970 + time // (366 * DAY)) if not has_begun(it + 1, 1))
    month = max(it for it in range(1, 13) if has_begun(year, it))
    return year, month, 1 + (time - timegm((year, month, 1, 0, 0, 0)) * 1000) // DAY


def read_date(typed: str, now: int) -> Date:
    """With no year, the next time that it comes."""
    text = " ".join(_FILLER.sub("", fold(typed)).split()).rstrip(".")
    text = _IN_WORDS.get(text, text).replace("setiembre", "septiembre")
    if span := _SPAN.fullmatch(text):
        return date_at(now + (_COUNTS.get(span[1]) or int(span[1])) * _SPANS[span[2][0]] * DAY)
    first, _, rest = text.partition(" ")
    if text in _DAYS_AHEAD:
        dates = sorted({date_at(now + zone + _DAYS_AHEAD[text] * DAY) for zone in _ZONES})
    elif (day := _WEEKDAYS.get(first.rstrip(".,"))) is None:
        dates = [] if typed.strip().isdigit() else _spelt(text, now)  # `10` may be so many days
    elif rest:
        dates = [each for each in _spelt(rest, now) if weekday(each) == day]
    else:
        # Before noon in UTC, that day has begun for some and is still to come for others.
        week = (date_at(now + ahead * DAY) for ahead in range(8))
        dates = [each for each in week if weekday(each) == day and noon_of(each) > now]
    if not dates:
        raise Refusal("day.unreadable", text=typed[:40])
    if dates[1:]:
        both = tuple(map(in_words, dates))
        raise Refusal("day.ambiguous", text=typed, one=both[0], other=both[1]).offering(
            typed, *both
        )
    return dates[0]


def weekday(date: Date) -> int:
    """Monday is 0."""
    return (noon_of(date) // DAY + 3) % 7


def _spelt(text: str, now: int) -> list[Date]:
    """Each day to come that it may mean."""
    if found := _DAY_ALONE.fullmatch(text):
        days = (date_at(now + ahead * DAY) for ahead in range(63))
        return [it for it in days if it[2] == int(found[1]) and noon_of(it) > now][:1]
    readings: list[tuple[str | None, int, int]] = []
    if found := _ISO.fullmatch(text):
        readings = [(found[1], int(found[2]), int(found[3]))]
    elif found := _NUMBERS.fullmatch(text):
        first, second = int(found[1]), int(found[2])
        readings = [(found[3], second, first), (found[3], first, second)]
    elif found := _DAY_FIRST.fullmatch(text):
        readings = [(found[3], _month(found[2]), int(found[1]))]
    elif found := _MONTH_FIRST.fullmatch(text):
        readings = [(found[3], _month(found[1]), int(found[2]))]
    return list(dict.fromkeys(filter(None, (_to_come(*each, now) for each in readings))))


def _month(word: str) -> int:
    names = ((it, name) for it in range(1, 13) for name in spellings(phrase(f"date.month.{it}")))
    return next((number for number, name in names if fold(name).startswith(word)), 0)


def _to_come(year: str | None, month: int, day: int, now: int) -> Date | None:
    this_year = date_at(now)[0]
    for each in [int(year) + 2000 * (len(year) == 2)] if year else (this_year, this_year + 1):
        exists = each >= this_year and 1 <= month <= 12 and 1 <= day <= monthrange(each, month)[1]
        if exists and noon_of((each, month, day)) > now:
            return each, month, day
    return None
