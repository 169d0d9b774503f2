"""Reading a name that is being given, so that it swallows nothing that follows it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from tirada.language import Refusal, phrase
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
_SECRET = keywords("hidden|oculto|oculta|secreto|secreta|escondido|escondida")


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
    is_term: Callable[[Words], bool] = lambda _: False,
    forbidden: str = PUNCTUATION,
) -> str:
    """Consume a name, up to that symbol. In quotes it may hold anything.

    Without them, one that is not `known` is refused if it holds one of the command's `flags`,
    one of its `numbered` words with a number, or the start of what `is_term` accepts.
    """
    first = words.at
    name = valid_name(words.until(stop), forbidden="")
    if known.get(name) is not None or (words.at == first + 1 and is_quoted(words.peek(-1))):
        return name
    typed, inner = words.since(first), Words(name)

    def swallowing(key: str, head: str, tail: str) -> Refusal:
        follows = stop if stop and words.peek() == stop else ""
        apart = f"{head}{stop or ':'} {tail}" + ("," if follows else "")
        refusal = Refusal(key, name=name, text=tail, symbol=stop or ":")
        whole = words.text[words.tokens[first].start : words.position + len(follows)].rstrip()
        return refusal.offering(whole, apart, quoted(name) + follows)

    if inner.sees(flags) and inner.match(_SECRET) is not None and not inner.done:
        word = inner.since(0)
        raise swallowing("name.or_secret", inner.rest().lstrip(" ,"), word)
    for place in range(1, len(inner.tokens)):
        inner.at = place
        start = inner.position
        if (
            is_term(inner)
            or inner.match(flags) is not None
            or (inner.match(numbered) is not None and _value(inner))
        ):
            head, tail = name[:start].rstrip(" ,;(:"), name[start:].replace(")", "")
            raise swallowing("name.swallows", head, tail)
    if letter := next((letter for letter in name if letter in forbidden), None):
        raise Refusal("name.needs_quotes", letter=letter).offering(typed, quoted(name))
    return name


def require_no_secrecy(words: Words, stop: str, known: Vocabulary[Any] = NOTHING) -> None:
    """Where `oculto "NAME"` hides a thing, `oculto NAME` and `NAME oculto` must not show it."""
    first = words.at
    name, found = words.until(stop), words.tokens[first : words.at]
    words.at = first
    said = [each for each in found if each.folded not in PUNCTUATION]
    if len(said) < 2 or known.get(name) is not None:
        return
    for word, rest in ((said[0], said[1:]), (said[-1], said[:-1])):
        if _SECRET.get(word.folded):
            text, bare = words.text[word.start : word.end], words.text[rest[0].start : rest[-1].end]
            typed = words.text[found[0].start : found[-1].end]
            hiding = phrase("name.hiding", name=quoted(bare))
            raise Refusal("name.or_secret", name=name, text=text).offering(
                typed, hiding, quoted(name)
            )


def _value(words: Words) -> bool:
    words.match(keywords(":|=|+|-"))
    return words.peek().isdigit()
