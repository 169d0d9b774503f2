"""Several rolls in one line: `1d20+5; 1d8+3`, `6x 4d6kh3` and `3#1d20`."""

import re

from tirada.dice.limits import MAX_ROLLS
from tirada.language import Refusal, phrase
from tirada.table.rolls.reading.roll_options import next_option, option_names
from tirada.table.syntax.words import QUOTED, Words, within
from tirada.table.system.rolls import RollRules

_MARKS = re.compile(rf"{QUOTED}|\[[^][]*]|[(){{}};#]")
_REPEATED = re.compile(
    r"\s*([0-9]{1,9})(\s*#\s*|\s*[xX]\s*(?![^\W\d]{2})|[xX]\s+)(\S.*)", re.DOTALL
)
_STARTS_WITH_DICE = re.compile(r"[-+(\s0-9]*d[0-9%]", re.IGNORECASE)


def split(text: str, rules: RollRules | None) -> list[tuple[int, int, str]]:
    """Each roll's place in the text, how many times it is made, and its own text."""
    starts, depth, is_label = [0], 0, False
    for mark in _MARKS.finditer(text) if ";" in text else ():
        depth += (mark[0] in "({") - (mark[0] in ")}")
        rest = text[mark.end() :]
        if mark[0] == "#" and not depth:
            is_count = text[starts[-1] : mark.start()].strip().isdigit()
            is_label = is_label or not (is_count and _STARTS_WITH_DICE.match(rest))
        elif mark[0] == ";" and not depth and rest.strip(" ;"):
            is_option = next_option(Words(rest), option_names(rules)) is not None
            if _STARTS_WITH_DICE.match(rest) or not (is_label or is_option):
                starts.append(mark.end())
                is_label = False
    ends = [*(start - 1 for start in starts[1:]), len(text)]
    rolls = [(at, *_repeated(text[at:end], rules)) for at, end in zip(starts, ends, strict=True)]
    if len(rolls) > 1:
        within(phrase("attempt.rolls"), sum(times for _, times, _ in rolls), 1, MAX_ROLLS)
    return rolls


def _repeated(text: str, rules: RollRules | None) -> tuple[int, str]:
    """Where a bare number is a roll, `5 # sigilo` is that roll with a label."""
    match = _REPEATED.fullmatch(text)
    if match is None:
        return 1, text
    count, mark, rest = match.groups()
    if "#" not in mark:
        if mark[0].isspace() or not mark[-1].isspace():
            if "d" not in rest.lower():
                return 1, text
            several, product = f"{count}x {rest}", f"{count}*{rest}"
            refusal = Refusal("attempt.several_or_product", several=several, product=product)
            raise refusal.offering(text.strip(), several, product)
    elif rules and rules.numbers_are_pools:
        has_dice = _STARTS_WITH_DICE.match(rest)
        if not (has_dice or (mark == "#" and rest[0].isdigit())):
            return 1, text
        if mark != "#" or not has_dice:
            several = f"{count}#{rest}" if has_dice else f"{count}x {rest}"
            one = f"{count} ({rest})"
            refusal = Refusal("attempt.several_or_label", several=several, one=one)
            raise refusal.offering(text.strip(), several, one)
    return within(phrase("attempt.rolls"), int(count), 1, MAX_ROLLS), rest
