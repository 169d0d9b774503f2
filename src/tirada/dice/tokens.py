"""Cutting dice notation into tokens, and pointing at the one that is wrong."""

import re
import string

from tirada.dice.limits import MAX_LENGTH, check_number
from tirada.language import Refusal

END = ""

_TOKEN = re.compile(
    r"[0-9]+|(?:min|max|abs|floor|ceil|round)(?=[ (0-9])|m[ia](?=[0-9])|ie(?=[0-9<>])"
    r"|[kdp][hl]|r[or]|[<>]=|!!?p?|\[[^][]*]|\S"
)
# One character for another, so that positions hold.
_SPELLING = str.maketrans(string.ascii_uppercase + "−–—×÷", string.ascii_lowercase + "---*/")
_SHOWN = 20


class Tokens:
    """A cursor over the tokens of one roll. `next` is the one not yet taken."""

    __slots__ = ("_normal", "_pattern", "_starts", "_tokens", "_typed", "index", "next")

    def __init__(self, text: str, pattern: re.Pattern[str] = _TOKEN) -> None:
        if len(text) > MAX_LENGTH:
            raise Refusal("dice.too_long", most=MAX_LENGTH)
        self._typed = text
        self._normal = text.lower() if text.isascii() else text.translate(_SPELLING)
        self._tokens: list[str] = [*pattern.findall(self._normal), END]
        self._pattern = pattern
        self._starts: list[int] = []
        self.index = 0
        self.next = self._tokens[0]

    def take(self) -> str:
        taken = self.next
        self.index += 1
        self.next = self._tokens[self.index]
        return taken

    def number(self) -> int | None:
        """Takes a number, if one comes next."""
        return check_number(int(self.take())) if "0" <= self.next < ":" else None

    def peek(self, ahead: int) -> str:
        return self._tokens[min(self.index + ahead, len(self._tokens) - 1)]

    def label(self) -> str:
        """Takes `[fuego]`, and gives its text as it was typed."""
        start = self.position()
        return " ".join(self._typed[start : start + len(self.take()) - 2].split())

    def follows_a_space(self) -> bool:
        return self._typed[: self.position() - 1][-1:].isspace()

    def position(self, index: int | None = None) -> int:
        """Where a token starts in the text, from 1. By default, the next token."""
        if not self._starts:
            self._starts = [match.start() for match in self._pattern.finditer(self._normal)]
            self._starts.append(len(self._normal.rstrip()))
        return self._starts[self.index if index is None else index] + 1

    def refusal(self, key: str, index: int | None = None, **args: str) -> Refusal:
        """A refusal that has a token's `position`, and what was `found` typed from there on."""
        position = self.position(index)
        found = self._typed[position - 1 :].rstrip()
        if len(found) > _SHOWN:
            found = found[:_SHOWN] + "…"
        return Refusal(key, found=found, position=position, **args)

    def offering(self, refusal: Refusal, start: int, *spellings: str) -> Refusal:
        """The whole roll, with each spelling in place of what was taken from that token on."""
        before, after = self._typed[: self.position(start) - 1], self._typed[self.position() - 1 :]
        return refusal.offering(self._typed, *(before + each + after for each in spellings))
