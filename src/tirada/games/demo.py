"""A ready table for each game, with invented characters, as the lines that set it up."""

from dataclasses import dataclass

from tirada.language import Language, phrase, say
from tirada.table.system.game import Game


@dataclass(frozen=True, slots=True)
class Demo:
    """Each game words its own under `demo.<id>`."""

    key: str
    language: Language

    @property
    def title(self) -> str:
        return self._text("title")

    @property
    def gm(self) -> str:
        return say(phrase("role.gm"), self.language)

    @property
    def lines(self) -> list[str]:
        """For the GM to send, in order, at a new table."""
        return self._text("setup").splitlines()

    def welcome(self, character: str) -> list[str]:
        """For the GM to send when a guest joins: they fill in a sheet and ask for a first roll."""
        return self._text("welcome", name=character).splitlines()

    def _text(self, part: str, **args: str) -> str:
        return say(phrase(f"{self.key}.{part}", **args), self.language).strip()


def demo_for(game: Game, language: Language) -> Demo:
    return Demo(f"demo.{game.id}", language)
