"""The one error family: input that Tirada turns down, with the reason."""

from functools import partial
from typing import Any

from tirada.language.catalog import Argument, Language, Phrase, say


class Refusal(Exception):
    """Input that was turned down. Nothing was changed, spent or rolled."""

    def __init__(self, key: str, /, **args: Argument) -> None:
        super().__init__(key)
        self.phrase = Phrase(key, args)

    def message(self, language: str = "en") -> str:
        """The reason, in Spanish (`es`) or English (`en`)."""
        return say(self.phrase, Language(language))

    def __str__(self) -> str:
        return self.message()

    def __reduce__(self) -> tuple[Any, ...]:
        # Refusals cross from the worker processes that compute odds.
        return partial(Refusal, self.phrase.key, **self.phrase.args), ()
