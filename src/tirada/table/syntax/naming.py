"""Reading a name that is being given, so that it swallows nothing that follows it."""

from enum import Enum, auto
from typing import Any

from tirada.language import Refusal
from tirada.table.syntax.words import (
    PUNCTUATION,
    Vocabulary,
    Words,
    is_quoted,
    keywords,
    quoted,
    valid_name,
)

NOTHING: Vocabulary[Any] = Vocabulary(())


class Intent(Enum):
    """What a command that can both make a thing and change one was asked to do."""

    NEW = auto()
    CHANGE = auto()
    EITHER = auto()

    def check(self, name: str, exists: bool) -> None:
        if self is Intent.NEW and exists:
            raise Refusal("name.taken", name=name)
        if self is Intent.CHANGE and not exists:
            raise Refusal("name.gone", name=name)


def read_intent(words: Words) -> Intent:
    """Consume `nuevo` or `cambiar`. They count only before quotes, since names may start so."""
    if is_quoted(words.peek(1)):
        if words.take("nuevo|nueva|new"):
            return Intent.NEW
        if words.take("cambiar|change"):
            return Intent.CHANGE
    return Intent.EITHER


def read_name(
    words: Words,
    stop: str = "",
    *,
    known: Vocabulary[Any] = NOTHING,
    numbered: Vocabulary[Any] = NOTHING,
    flags: Vocabulary[Any] = NOTHING,
    forbidden: str = PUNCTUATION,
) -> str:
    """Consume a name, up to that symbol. In quotes it may hold anything.

    Without them, one that is not `known` is refused if it holds one of the command's `flags`,
    or one of its `numbered` words with a number.
    """
    first = words.at
    name = valid_name(words.until(stop), forbidden="")
    if known.get(name) is not None or (words.at == first + 1 and is_quoted(words.peek(-1))):
        return name
    typed, inner = words.since(first), Words(name)
    for place in range(1, len(inner.tokens)):
        inner.at = place
        start = inner.position
        if inner.match(flags) is not None or (inner.match(numbered) is not None and _value(inner)):
            head, tail = name[:start].rstrip(" ,;(:"), name[start:].replace(")", "")
            follows = stop if stop and words.peek() == stop else ""
            apart = f"{head}{stop or ':'} {tail}" + ("," if follows else "")
            refusal = Refusal("name.swallows", name=name, text=tail, symbol=stop or ":")
            whole = words.text[words.tokens[first].start : words.position + len(follows)].rstrip()
            raise refusal.offering(whole, apart, quoted(name) + follows)
    if letter := next((letter for letter in name if letter in forbidden), None):
        raise Refusal("name.needs_quotes", letter=letter).offering(typed, quoted(name))
    return name


def _value(words: Words) -> bool:
    words.match(keywords(":|=|+|-"))
    return words.peek().isdigit()
