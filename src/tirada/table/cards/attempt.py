"""A roll as it was meant, before any die is drawn."""

from dataclasses import dataclass

from msgspec import field

from tirada.dice import notation
from tirada.dice.tree import signed_terms
from tirada.language import Label, phrase
from tirada.table.cards.effects import Use
from tirada.table.model.values import Value


@dataclass(frozen=True, slots=True)
class Option:
    """A word that changes a roll. `names` are synonyms split by `|`, the first being its key."""

    names: str
    range: tuple[int, int] | None = None  # it takes a number
    filler: str = ""  # words that may stand beside the number: `tiempo x2`, `necesarios 4 éxitos`
    lasting: bool = False  # it costs nothing, so trying again keeps it
    spends: bool = False  # so it is refused in a label
    leads: bool = False  # it may come before what is rolled
    classifies: bool = False  # it says what kind of roll it is, and is mere text in a label

    @property
    def key(self) -> str:
        return self.names.split("|")[0]

    @property
    def word(self) -> Label:
        """In the reader's language: the second synonym is Spanish, and the first English.

        A key with a space in it is no word, and then the English is the third.
        """
        key, spanish, *others = self.names.split("|")
        english = others[0] if " " in key else key
        return phrase("attempt.word.either", spanish=spanish, english=english)

    def after(self, text: Label) -> Label:
        """That text with this option added, for a suggestion."""
        return phrase("attempt.with_option", text=text, option=self.word)


SUM = Option("sum|suma")
TEST = Option("test|prueba", classifies=True)
"""These two say how to read what could be either plain dice or the game's own roll."""


class Pool(Value, frozen=True):
    """Traits, or a number of dice, and a modifier. Or plain dice, and traits to add."""

    traits: tuple[str, ...] = ()
    modifier: int = 0
    dice: int | None = None
    notation: str | None = None

    @property
    def basis(self) -> object:
        """What two pools share when they differ only in the order of terms, or their modifier."""
        if self.notation is None:
            return sorted(self.traits), self.dice
        parsed = notation.parse(self.notation)
        terms = sorted((sign, str(term)) for sign, term in signed_terms(parsed.root))
        return terms, parsed.target, sorted(self.traits)

    def is_same(self, other: "Pool") -> bool:
        return self.modifier == other.modifier and self.basis == other.basis


class Rival(Value, frozen=True):
    character: str | None
    pool: Pool
    difficulty: int | None = None


class Attempt(Value, frozen=True):
    pool: Pool
    what: str = ""  # the pool as it was typed
    difficulty: int | None = None
    guarded: bool = False  # a difficulty came from traits that the member may not see
    options: dict[str, int] = field(default_factory=dict)
    task: str | None = None
    rival: Rival | None = None
    label: str | None = None
    asked: bool = False  # the GM asked for it
    purpose: tuple[str, ...] = ()  # what a game does with the result, when a command rolls it
    secrecy: str | None = None  # `private` or `blind`, when its text says so
    use: Use | None = None

    @property
    def is_plain(self) -> bool:
        return self.pool.notation is not None
