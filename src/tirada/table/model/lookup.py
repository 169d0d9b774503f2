"""Reading a state's records and its house rules."""

from collections.abc import Mapping

from tirada.table.model.events import Key
from tirada.table.model.records import Absence, Character, Member, Role
from tirada.table.model.rule_book import Rule
from tirada.table.model.state import R, State, tag_of
from tirada.table.model.values import AnyRecord


class Lookup:
    """It notes the tags that it `consulted`, so that a panel knows when it is stale."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.game = state.game
        self.consulted: set[str] = set()
        self._records = state.records

    def all(self, kind: type[R]) -> Mapping[str, R]:
        tag = tag_of(kind)
        self.consulted.add(tag)
        return self._records.get(tag) or {}

    def get(self, kind: type[R], id: str) -> R | None:
        return self.all(kind).get(id)

    def need(self, kind: type[R], id: str) -> R:
        """A record that another one points at, and so must exist."""
        record = self.get(kind, id)
        if record is None:
            raise KeyError((tag_of(kind), id))
        return record

    def record_at(self, key: Key) -> AnyRecord | None:
        return self._records.get(key[0], {}).get(key[1])

    def rule(self, key: str) -> str:
        chosen = self.get(Rule, key)
        return str(chosen.value) if chosen else self.game.rule_book.choices[key].values[0]

    def number(self, table: str, row: str) -> int:
        chosen = self.get(Rule, f"{table}.{row}")
        return int(chosen.value) if chosen else self.game.rule_book.numbers[table].values[row]

    def numbers(self, table: str) -> dict[str, int]:
        return {row: self.number(table, row) for row in self.game.rule_book.numbers[table].values}

    def stand_in_for(self, character: Character) -> str | None:
        """The player who has it while its own is away."""
        absence = self.all(Absence).get(character.owner or "")
        member = self.all(Member).get(absence.stand_in or "") if absence else None
        is_known = not (character.hidden or character.home)
        return member.id if member and member.role is Role.PLAYER and is_known else None

    def is_played_by(self, character: Character, member: Member) -> bool:
        return character.owner == member.id or self.stand_in_for(character) == member.id

    def is_guarded(self, character: Character) -> bool:
        """Whether its dice and statistics are the GM's alone."""
        return not (character.owner or character.open or self.rule("gm_characters") == "open")
