"""What a game gives so that a table can define powers and conditions for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from tirada.dice import notation, rolling
from tirada.dice.result import Roll
from tirada.language import Label
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.effects import Aspect, Modifier, Occasion, Use
from tirada.table.cards.powers import Power
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary


class EffectRules(ABC):
    kinds: tuple[str, ...]
    """The kinds of power that its forms offer."""
    pools: Mapping[str, Label]
    """What a power can cost, by key."""
    harms: Mapping[str, Label]
    """Kinds of damage. The first is the one meant when none is named."""
    ordeals: Mapping[str, Label] = {}
    """Tests that an effect can call for, each against a difficulty."""
    tolls: tuple[str, ...] = ()
    """The ordeals that fall on a power's user, and not on its targets."""
    aspects: tuple[Aspect, ...] = tuple(Aspect)
    """The kinds of effect that mean something in this game."""

    def own_modifiers(self, view: Lookup, id: str, occasion: Occasion) -> Iterable[Modifier]:
        """Those that come from its sheet: forms, wounds, systems. It may give too many."""
        return ()

    def bearers(self, view: Lookup, id: str) -> tuple[str, ...]:
        """Whose conditions change that character's rolls: a pilot's mecha's do too."""
        return (id,)

    @abstractmethod
    def changeable(self, view: View) -> Vocabulary[str]:
        """The traits that an effect can raise or lower."""

    def weapons(self, view: View, character: Character | None) -> list[Label]:
        """Its own, and those that everyone has."""
        return []

    def pool_names(self, view: View) -> Vocabulary[str]:
        return Vocabulary((name, key) for key, label in self.pools.items() for name in (label, key))

    def harm_names(self) -> Vocabulary[str]:
        return Vocabulary((name, key) for key, label in self.harms.items() for name in (label, key))

    @abstractmethod
    def points(self, view: View, character: Character, pool: str) -> int:
        """What it has left."""

    @abstractmethod
    def spend(self, draft: Draft, character: Character, pool: str, points: int, on: str) -> None:
        """Or refuse, if it has too few."""

    @abstractmethod
    def gain(self, draft: Draft, character: Character, pool: str, points: int) -> None:
        """As many as fit."""

    @abstractmethod
    def harm(
        self, draft: Draft, character: Character, amount: int, kind: str, soakable: bool
    ) -> int:
        """Deal damage outside an exchange and report it. Gives how much got through."""

    @abstractmethod
    def mend(self, draft: Draft, character: Character, amount: int, kind: str) -> int:
        """Heal and report it. Gives how much there was to heal."""

    def rest(self, draft: Draft, character: Character, hours: int) -> None:  # noqa: B027
        """Heal and recover as that much time allows, and report it."""

    def roll_damage(self, draft: Draft, dice: str) -> Roll:
        return rolling.roll(notation.parse(dice), draft.dice)

    @abstractmethod
    def successes(self, roll: Roll, rival: Roll | None) -> int:
        """What `éxitos` stands for. Zero when the roll failed or lost."""

    def require_power_roll(self, attempt: Attempt) -> None:  # noqa: B027
        """Refuse one that could neither succeed nor fail."""

    def require_usable(self, view: View, character: Character, power: Power) -> None:  # noqa: B027
        """Refuse if something keeps it from using that power now."""

    def ordeal(self, draft: Draft, use: Use, target: Character, key: str, difficulty: int) -> None:
        raise KeyError(key)
