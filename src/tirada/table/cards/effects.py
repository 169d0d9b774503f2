"""What powers and conditions do, and the modifiers that come of it."""

from enum import StrEnum
from typing import NamedTuple

from tirada.language import Label, Language, Phrase, fold, say
from tirada.table.model.values import Value

MOST_EFFECTS = 20
SUCCESSES = "successes"
WOUNDS = Phrase("roll.wounds")
UNNAMED = Phrase("effect.unnamed")


class Aspect(StrEnum):
    TRAIT = "trait"
    DICE = "dice"
    DIFFICULTY = "difficulty"
    TOTAL = "total"
    ACTIONS = "actions"
    NO_WOUNDS = "no_wounds"
    TEXT = "text"  # only shown
    # These happen once, and leave no condition.
    DAMAGE = "damage"
    HEALING = "healing"
    ORDEAL = "ordeal"  # a test that the game defines, such as fear


class RollKind(StrEnum):
    """Each is also the subject of the modifiers that apply to it."""

    ACTION = ""  # attacks and defences are actions too
    ATTACK = "attack"
    DEFENCE = "defence"
    DAMAGE = "damage"
    SOAK = "soak"
    INITIATIVE = "initiative"


class Effect(Value, frozen=True):
    """The subject of a modifier is a `RollKind`, or `trait:KEY`, `group:KEY` or `weapon:NAME`.

    That of the others is a kind of harm, the key of an ordeal, or the text.
    """

    aspect: Aspect
    amount: int = 0
    subject: str = ""
    times: str = ""  # `SUCCESSES`, or dice: the amount is multiplied by that
    soakable: bool = False

    @property
    def lasts(self) -> bool:
        return self.aspect not in (Aspect.DAMAGE, Aspect.HEALING, Aspect.ORDEAL)

    @property
    def is_harmful(self) -> bool:
        if self.aspect in (Aspect.DAMAGE, Aspect.ORDEAL):
            return True
        return self.amount > 0 if self.aspect is Aspect.DIFFICULTY else self.amount < 0


class Span(StrEnum):
    TURNS = "turns"
    ROLLS = "rolls"
    SCENE = "scene"
    EPISODE = "episode"
    ALWAYS = "always"


class Duration(Value, frozen=True):
    span: Span = Span.SCENE
    count: int = 1  # of turns or rolls. At none it is over


class Use(Value, frozen=True):
    """The power whose effects wait for a roll or a task."""

    user: str
    power: str
    targets: tuple[str, ...]


class Modifier(NamedTuple):
    source: Label
    aspect: Aspect
    amount: int = 0
    subject: str = ""


class Occasion(NamedTuple):
    """What a number is wanted for. With no `kind` it is no roll, and only its traits count."""

    kind: RollKind | None = None
    traits: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    weapon: str = ""  # as `weapon_subject` gives it
    wounds: bool = True  # whether they hinder it
    split: int = 0  # what taking several actions costs it
    chosen: tuple[Modifier, ...] = ()  # those of how it is done, such as a manoeuvre's

    @property
    def is_action(self) -> bool:
        return self.kind in (RollKind.ACTION, RollKind.ATTACK, RollKind.DEFENCE)

    def takes(self, aspect: Aspect, subject: str) -> bool:
        family, _, key = subject.partition(":")
        if aspect is Aspect.TRAIT:
            return key in self.traits
        if aspect is Aspect.ACTIONS:
            return self.kind is None and not self.traits
        if aspect is Aspect.TEXT or self.kind is None:
            return False
        if aspect is Aspect.NO_WOUNDS or subject == self.kind:
            return True
        named = self.traits if family == "trait" else self.groups if family == "group" else ()
        return self.is_action and (
            not subject or key in named or fold(subject) == fold(self.weapon)
        )


def weapon_subject(name: Label) -> str:
    return f"weapon:{say(name, Language.ENGLISH)}"
