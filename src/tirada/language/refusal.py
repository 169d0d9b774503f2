"""The one error family: input that Tirada turns down, with the reason."""

from typing import Any, NamedTuple, Self

from tirada.language.catalog import Argument, Label, Language, Phrase, say


class Suggestion(NamedTuple):
    spelling: str
    line: str  # all that was typed, with that spelling in its place


class Refusal(Exception):
    """Input that was turned down. Nothing was changed, spent or rolled."""

    def __init__(self, key: str, /, **args: Argument) -> None:
        super().__init__(key)
        self.phrase = Phrase(key, args)
        self._spellings: tuple[Label, ...] = ()
        self._typed: str | None = None
        self._before = self._after = ""

    def message(self, language: str = "en") -> str:
        """The reason, in Spanish (`es`) or English (`en`)."""
        return say(self.phrase, Language(language))

    def at(self, key: str, /, **args: Argument) -> Self:
        """Say where it was, with a wording that takes this one as its `reason`."""
        self.phrase = Phrase(key, {**args, "reason": self.phrase})
        return self

    def offering(self, typed: str | None, *spellings: Label) -> Self:
        """What the writer may have meant by that text or, with None, by the whole command."""
        self._typed, self._spellings = typed, spellings
        return self

    def within(self, text: str, start: int = 0) -> Self:
        """Each reader that it passes through gives the longer text that it was reading."""
        if self._typed is None:
            self._typed = text
        elif (place := _find_whole(text, self._typed, start)) is None:
            self._spellings = ()
        else:
            self._before = text[:place] + self._before
            self._after += text[place + len(self._typed) :]
            self._typed = text
        return self

    def suggestions(self, language: Language) -> list[Suggestion]:
        worded = (say(each, language) for each in self._spellings)
        return [Suggestion(each, self._before + each + self._after) for each in worded]

    def __str__(self) -> str:
        return self.message()

    def __reduce__(self) -> tuple[Any, ...]:
        # Refusals cross from the worker processes that compute odds.
        return Refusal, (self.phrase.key,), self.__dict__


def _find_whole(text: str, part: str, start: int) -> int | None:
    """Where it first stands without being the piece of a longer word."""
    while (place := text.find(part, start)) >= 0:
        end = place + len(part)
        edges = text[max(place - 1, 0) : place + 1], text[end - 1 : end + 1]
        if not any(len(edge) == 2 and edge.isalnum() for edge in edges):
            return place
        start = place + 1
    return None
