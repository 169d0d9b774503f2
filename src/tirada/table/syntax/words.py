"""Reading what follows a command, word by word. The longest known name wins."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Generic, TypeVar

import msgspec

from tirada.language import Label, Language, Refusal, fold, nearest, phrase, say

T = TypeVar("T")

LONGEST_NAME = 60
AND = ",|y|e|and"
PUNCTUATION = ':,;"“”«»#()'

QUOTED = r'"(?:[^"]|""){0,200}"|“[^”]{1,200}”|«[^»]{1,200}»'

_TOKEN = re.compile(rf"{QUOTED}|[^\W\d_]+|[0-9]+|\S")
_SAME = {"−": "-", "–": "-", "—": "-", "×": "x", "’": "'"}
_QUOTES = '"“«'
_LONGEST_NUMBER = 9


class Token(msgspec.Struct, frozen=True, gc=False):
    folded: str
    start: int
    end: int


def tokens(text: str, start: int = 0) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(text, start):
        raw = match[0]
        folded = raw.lower() if raw.isascii() else _SAME.get(raw) or fold(raw)
        found.append(Token(folded, *match.span()))
    return found


def quoted(text: str) -> str:
    """As one word of a command, whatever it holds. A quotation mark inside is doubled."""
    return '"' + text.replace('"', '""') + '"'


def is_quoted(word: str) -> bool:
    return len(word) > 1 and word[0] in _QUOTES


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if word[0] == '"' else word[1:-1]


def spelling_of(name: str) -> tuple[str, ...]:
    """What two spellings of one name have in common."""
    return _spelling_of(name) if len(name) <= 2 * LONGEST_NAME else (name,)


# The same few names go into a vocabulary for nearly every command.
@lru_cache(maxsize=8192)
def _spelling_of(name: str) -> tuple[str, ...]:
    return tuple(token.folded for token in tokens(name))


def spellings(label: Label) -> tuple[str, ...]:
    if isinstance(label, str):
        return (label,)
    return tuple(dict.fromkeys(say(label, language) for language in Language))


class Vocabulary(Generic[T]):
    """Names, each with what it means. Of two that are spelt alike, the first holds."""

    def __init__(self, names: Iterable[tuple[Label, T]]) -> None:
        self.names = [(name, meaning) for label, meaning in names for name in spellings(label)]
        self.meanings = {spelling_of(name): meaning for name, meaning in reversed(self.names)}
        self.longest = max(map(len, self.meanings), default=0)
        self.first_words = {spelling[0] for spelling in self.meanings if spelling}

    def get(self, name: str) -> T | None:
        return self.meanings.get(spelling_of(name))


@lru_cache(maxsize=1024)  # a game's file brings words of its own
def keywords(*groups: str) -> Vocabulary[str]:
    """Each group is synonyms split by `|`, and means the first of them."""
    return Vocabulary((word, group.split("|")[0]) for group in groups for word in group.split("|"))


class Words:
    """The text from `start` on. Most commands only want its `rest`, so it is cut up on demand."""

    def __init__(self, text: str, start: int = 0) -> None:
        self.text = text
        self.at = 0
        self._start = start
        self._tokens: list[Token] | None = None

    @property
    def tokens(self) -> list[Token]:
        if self._tokens is None:
            self._tokens = tokens(self.text, self._start)
        return self._tokens

    @property
    def done(self) -> bool:
        if self._tokens is None:
            return self.at > 0 or not self.text[self._start :].strip()
        return self.at >= len(self._tokens)

    def peek(self, ahead: int = 0) -> str:
        found, index = self._tokens or self.tokens, self.at + ahead
        return found[index].folded if 0 <= index < len(found) else ""

    @property
    def position(self) -> int:
        return len(self.text) if self.done else self.tokens[self.at].start

    def match(self, vocabulary: Vocabulary[T]) -> T | None:
        """Consume the longest name that starts here, if there is one."""
        word = self.peek()
        if is_quoted(word):
            meaning = vocabulary.get(_unquoted(word))
            self.at += meaning is not None
            return meaning
        if word not in vocabulary.first_words:
            return None
        ahead = [token.folded for token in self.tokens[self.at : self.at + vocabulary.longest]]
        while ahead:
            if (meaning := vocabulary.meanings.get(tuple(ahead))) is not None:
                self.at += len(ahead)
                return meaning
            ahead.pop()
        return None

    def sees(self, vocabulary: Vocabulary[T]) -> bool:
        start = self.at
        found = self.match(vocabulary) is not None
        self.at = start
        return found

    def choose(self, vocabulary: Vocabulary[T], what: str) -> T:
        """As `match`, refusing with the nearest names. `what` is a key under `kind`."""
        meaning = self.match(vocabulary)
        if meaning is None:
            raise self.unknown(vocabulary, what)
        return meaning

    def choose_in_list(self, vocabulary: Vocabulary[T], what: str) -> T:
        """As `choose`, where a list may come: one called “Ana y Bruno” must not stand for both."""
        start, position = self.at, self.position
        meaning = self.choose(vocabulary, what)
        spelling = tuple(token.folded for token in self.tokens[start : self.at])
        for place, word in enumerate(spelling[:-1]):
            if (
                word in keywords(AND).first_words
                and spelling[:place] in vocabulary.meanings
                and spelling[place + 1] in (*vocabulary.first_words, "@")
            ):
                raise Refusal("words.one_or_two", typed=self.text[position : self.position].strip())
        return meaning

    def unknown(self, vocabulary: Vocabulary[T], what: str) -> Refusal:
        kind = phrase(f"kind.{what}")
        if self.done:
            return Refusal("words.missing", kind=kind)
        rest = self.text[self.position :]
        typed = re.split(r"[,:;+(]|\s[-\d]", rest, maxsplit=1)[0].strip(' "')[:60] or rest[:1]
        names = [name for name, _ in vocabulary.names]
        starts = list(accumulate(typed.split(" "), "{} {}".format))
        if near := nearest(typed, names) or nearest(starts[0], names):
            misspelt = nearest(near[0], starts, cutoff=0)[0]  # the words after it may be right
            refusal = Refusal("words.misspelt", typed=misspelt, kind=kind, near=near)
            return refusal.offering(misspelt, *near)
        if 0 < len(names) <= 14:
            return Refusal("words.not_among", typed=typed, kind=kind, known=tuple(names))
        return Refusal("words.unknown", typed=typed, kind=kind)

    def take(self, synonyms: str) -> bool:
        """Consume one of these words, split by `|`, if it comes next."""
        return self.match(keywords(synonyms)) is not None

    def take_all(self, synonyms: str) -> bool:
        """As `take`, only when nothing follows the word."""
        start = self.at
        if self.take(synonyms) and self.done:
            return True
        self.at = start
        return False

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise Refusal(
                "words.expected", symbol=symbol, before=self.text[: self.position].strip()
            )

    def integer(self) -> int | None:
        """Consume a whole number, with its sign, if one comes next."""
        first = self.peek()
        signed = first in ("+", "-")
        digits = self.peek(1) if signed else first
        if not (digits.isascii() and digits.isdigit()):
            return None
        if len(digits) > _LONGEST_NUMBER:
            raise Refusal("words.huge", digits=_LONGEST_NUMBER)
        sign = -1 if first == "-" else 1
        self.at += 1 + signed
        return sign * int(digits)

    def number(self, name: Label, lowest: int, highest: int) -> int:
        value = self.integer()
        if value is None:
            raise Refusal("words.needs_number", name=name, lowest=lowest, highest=highest)
        return within(name, value, lowest, highest)

    def count(self, name: Label, lowest: int, highest: int) -> int:
        """As `number`, where one with a sign would read as so many more or fewer."""
        if self.peek() in ("+", "-") and self.peek(1).isdigit():
            raise Refusal("words.signed", name=name)
        return self.number(name, lowest, highest)

    @property
    def is_at_change(self) -> bool:
        """Whether a number with a sign comes next, and not after an `=`."""
        return self.peek() in ("+", "-") and self.peek(1).isdigit() and self.peek(-1) != "="

    def new_value(self, name: Label, now: int, lowest: int, highest: int) -> int:
        """Consume `3` or, for what cannot be negative, a change to it: `+1`, `-2`."""
        if lowest < 0 or not self.is_at_change:
            return self.number(name, lowest, highest)
        sign, digits = self.tokens[self.at : self.at + 2]
        if sign.folded == "-" and sign.end < digits.start:  # `Fuerza - 3` is a way of listing it
            typed, number = self.text[sign.start : digits.end], digits.folded
            refusal = Refusal("words.dash_or_minus", name=name, number=number)
            raise refusal.offering(typed, number, f"-{number}")
        return within(name, now + (self.integer() or 0), lowest, highest)

    def modifier(self, name: Label, largest: int) -> int:
        """Consume `+2`, `-2`, or the `+ -2` that a form gives."""
        if self.peek() == "+" and self.peek(1) == "-":
            self.at += 1
        return self.number(name, -largest, largest)

    def switch(self) -> bool:
        """Consume `sí` or `no`. Saying neither is a yes."""
        return self.take("sí|yes|on") or not self.take("no|off")

    def until(self, *stops: str) -> str:
        """Consume free text, up to one of those symbols. Quotes keep them from stopping it."""
        first = self.at
        start = end = self.position
        while not self.done and self.peek() not in stops:
            end = self.tokens[self.at].end
            self.at += 1
        text = self.text[start:end]
        whole = self.at == first + 1 and is_quoted(text)
        return " ".join((_unquoted(text) if whole else text).split())

    def since(self, first: int) -> str:
        """What was typed from that token up to here."""
        return self.text[self.tokens[first].start : self.position].rstrip()

    def rest(self) -> str:
        untouched = self._tokens is None and self.at == 0
        text = self.text[self._start if untouched else self.position :].strip()
        self.at = len(self.text)  # past the last token, without counting them
        return text

    def listing(self, vocabulary: Vocabulary[T], what: str) -> Iterator[T]:
        """Each name of a list such as `Fuerza 3, Pelea: 2`. The caller consumes its value."""
        while True:
            while self.take(",|;"):
                pass
            if self.done:
                return
            meaning = self.choose(vocabulary, what)
            self.take(":|=")
            yield meaning

    def finish(self) -> None:
        if not self.done:
            raise Refusal("words.leftover", position=self.position + 1, text=self.rest()[:60])


def within(name: Label, value: int, lowest: int, highest: int) -> int:
    if not lowest <= value <= highest:
        raise Refusal("words.out_of_range", name=name, value=value, lowest=lowest, highest=highest)
    return value


def valid_name(name: str, forbidden: str = PUNCTUATION) -> str:
    """A name that commands can spell: by default, with no need of quotes."""
    name = " ".join(name.split())
    if not any(letter.isalnum() for letter in name):
        raise Refusal("name.empty")
    if len(name) > LONGEST_NAME:
        raise Refusal("name.too_long", limit=LONGEST_NAME)
    for letter in name:
        # Forms mark the place of a value with braces.
        if letter in forbidden or letter in "{}" or not letter.isprintable():
            shown = letter if letter.isprintable() else f"U+{ord(letter):04X}"
            raise Refusal("name.bad_letter", letter=shown)
    return name
