"""A member who is no GM, and what a record asks about them to decide how much of it they get."""

from collections.abc import Mapping, Set
from functools import cached_property
from typing import Any

from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character, Member, Unveiled
from tirada.table.model.state import State, tag_of
from tirada.table.model.values import Scope
from tirada.table.secrecy.unseen import Unseen, Witnesses

NOBODY_KNOWN = Character("?", "", hidden=True)
"""Takes the place of a hidden character that the table is waiting for."""


class Reader(Lookup):
    """It reads the true state."""

    def __init__(self, state: State, member: Member, scenes: Set[str]) -> None:
        super().__init__(state)
        self.member = member
        self.scenes = scenes  # those that they see

    @cached_property
    def characters(self) -> dict[str, Character]:
        """Those that they know of, as they last saw them."""
        return {
            id: each
            for id, each in self.versions(tag_of(Character)).items()
            if each.owner == self.member.id
            or not (each.hidden or (each.home and each.home not in self.scenes))
        }

    def versions(self, tag: str) -> Mapping[str, Any]:
        """The records with that tag, without the changes that this reader has not seen."""
        records = dict(self.state.records.get(tag, {}))
        for unseen in self.all(Unseen).values():
            of, id = unseen.key
            if of == tag:
                records[id] = unseen.version(records.get(id), self.saw)
        return {id: record for id, record in records.items() if record}

    def saw(self, witnesses: Witnesses) -> bool:
        is_open = witnesses.post is None or self.get(Unveiled, witnesses.post) is not None
        return self.member.id in witnesses.members or (is_open and witnesses.scene in self.scenes)

    def knows_of(self, character: str | None) -> bool:
        return character in self.characters

    def reads(self, id: str) -> bool:
        """Whether that character's sheet is open to them."""
        character = self.characters.get(id)
        if character is None:
            return False
        if character.owner:
            return self.is_played_by(character, self.member)
        return not self.is_guarded(character)

    def is_within(self, scope: Scope, id: str) -> bool:
        match scope:
            case Scope.TABLE:
                return True
            case Scope.SCENE:
                return id in self.scenes
            case Scope.CHARACTER:
                return self.knows_of(id)
            case Scope.SHEET:
                return self.reads(id)

    def among(self, characters: tuple[str, ...]) -> tuple[str, ...]:
        """Those of these characters that they know of."""
        return tuple(filter(self.knows_of, characters))

    def alias(self, character: str) -> str:
        return character if self.knows_of(character) else NOBODY_KNOWN.id
