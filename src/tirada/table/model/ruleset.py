"""As much of a game as its state needs. `system.game` has the rest."""

from typing import ClassVar

from tirada.language import Label, Phrase
from tirada.table.model.records import Character
from tirada.table.model.rule_book import RuleBook
from tirada.table.model.values import Record


class Ruleset:
    """Its name is worded under `game.<id>`."""

    id: str
    rule_book: ClassVar[RuleBook]

    @property
    def name(self) -> Label:
        return Phrase(f"game.{self.id}")

    def opening_records(self) -> tuple[Record, ...]:
        """What a new table's log starts with."""
        return ()

    def blank_sheet(self, character: Character) -> Record | None:
        return None

    # A game that was sent to a worker process is still the same game.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.id)
