"""Reading a random table as people paste one: a plain list, or rows with their numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tirada.dice import notation
from tirada.language import Refusal
from tirada.table.cards.random_tables import Row
from tirada.table.syntax import inline

MOST_ROWS = 200
LONGEST_TABLE = 10_000
LONGEST_ROW = 1_000

_DICE = re.compile(r"(\d{0,2}d(?:\d{1,4}|%)(?: ?[-+] ?\d{1,3})?)(?:\s*[|\t].*)?:?", re.IGNORECASE)
# A dash between a gap and a number is the sign of "-2 to hit", and belongs to the row's text.
_NUMBERED = re.compile(
    r"(\d{1,4})(?: ?(?:[-–—]|a|to) ?(\d{1,4}))?\+?"
    r"((?:(?!(?<=[\s:|])[-–][\d\[])[\s.):|=–—-])+)(\S.*)"
)
_DASHED = re.compile(r"(\d{1,4}) ?[-–—] ?(\S.*)")
_BULLET = re.compile(r"\A[-*•]\s+")
_RULE = re.compile(r"[-|:\s]*")


def read_table(text: str) -> tuple[str, tuple[Row, ...]]:
    """Its dice, which may come first, and its rows. On one line, semicolons part them."""
    if len(text) > LONGEST_TABLE:
        raise Refusal("random_table.too_long", limit=LONGEST_TABLE)
    is_pasted = "\n" in text.strip()
    typed = text.strip().splitlines() if is_pasted else text.split(";")
    lines = [_BULLET.sub("", it.strip(" \t|")) for it in typed if not _RULE.fullmatch(it)]
    dice = _DICE.fullmatch(lines[0]) if lines else None
    is_header = not dice and _are_numbered(lines[1:]) and not _NUMBERED.fullmatch(lines[0])
    lines = lines[1:] if dice or (is_header and is_pasted) else lines
    if not 2 <= len(lines) <= MOST_ROWS:
        raise Refusal("random_table.rows", limit=MOST_ROWS)
    if max(map(len, lines)) > LONGEST_ROW:
        raise Refusal("random_table.long_row", limit=LONGEST_ROW)
    for roll in inline.rolls_in("\n".join(lines)):
        notation.parse(roll)
    if _are_numbered(lines):
        rows = sorted(_numbered_rows(lines), key=lambda row: row.low)
    else:
        first = _reach(dice[1])[0] if dice else 1
        rows = [Row(number, number, line) for number, line in enumerate(lines, first)]
    for row, following in pairwise(rows):
        if following.low != row.high + 1:
            raise Refusal("random_table.gap", row=row.span, following=following.span)
    formula = dice[1].replace(" ", "").lower() if dice else f"1d{rows[-1].high}"
    lowest, highest = _reach(formula)
    if (lowest, highest) != (rows[0].low, rows[-1].high):
        span = f"{rows[0].low}-{rows[-1].high}"
        raise Refusal("random_table.misfit", dice=formula, low=lowest, high=highest, span=span)
    notation.parse(formula)
    return formula, tuple(rows)


def _are_numbered(lines: list[str]) -> bool:
    return len(lines) > 1 and all(map(_NUMBERED.fullmatch, lines))


def _numbered_rows(lines: list[str]) -> Iterator[Row]:
    """Where a dash follows every row's number, "3 - 10 coins" is row 3 and no range."""
    found = [_NUMBERED.findall(line)[0] for line in lines]
    singles = [gap.strip() for _, last, gap, _ in found if not last]
    has_dashes = bool(singles) and set(singles) <= set("-–—")
    for line, (first, last, gap, text) in zip(lines, found, strict=True):
        if has_dashes and last and gap == " " and (dashed := _DASHED.fullmatch(line)):
            yield _row(first, "", dashed[2])
        else:
            yield _row(first, last, text)


def _row(first: str, last: str, text: str) -> Row:
    low, high = (100 if each == "00" else int(each) for each in (first, last or first))
    if high < low:
        raise Refusal("random_table.gap", row=first, following=last)
    return Row(low, high, text.strip())


def _reach(dice: str) -> tuple[int, int]:
    count, sides, *added = re.split("d|(?=[-+])", dice.lower().replace(" ", "").replace("%", "100"))
    number, more = int(count or 1), sum(map(int, added))
    return number + more, number * int(sides) + more
