"""The table as one member finds it from one scene."""

from __future__ import annotations

from collections.abc import Iterable

from tirada.language import Refusal
from tirada.table.model.lookup import Lookup
from tirada.table.model.posts import Who
from tirada.table.model.records import Absence, Character, Member, Portrait, Scene
from tirada.table.model.state import R, State
from tirada.table.secrecy import gate
from tirada.table.syntax.words import AND, Vocabulary, Words, quoted


class View(Lookup):
    """It reads only what the gate lets that member know."""

    def __init__(self, state: State, member: Member, scene: Scene) -> None:
        super().__init__(self._readable(state, member))
        self.member = member
        self.scene = self.state.get(Scene, scene.id) or scene

    @staticmethod
    def _readable(state: State, member: Member) -> State:
        return gate.state_for(state, member)

    @property
    def known(self) -> View:
        """What the member's words are read against."""
        return self

    def here(self, kind: type[R]) -> R | None:
        """This scene's record of that kind."""
        return self.get(kind, self.scene.id)

    def from_scene(self, scene: Scene) -> View:
        there = View(self.state, self.member, scene)
        there.consulted = self.consulted
        return there

    def is_hidden(self, character: Character) -> bool:
        """Whether the players in this scene are unaware of it."""
        return character.hidden or character.home not in (None, self.scene.id)

    def sees(self, character: Character) -> bool:
        return not self.is_hidden(character) or self.controls(character)

    def controls(self, character: Character) -> bool:
        return self.member.is_gm or self.is_played_by(character, self.member)

    def knows(self, character: Character) -> bool:
        """Whether this member may see its statistics."""
        if self.controls(character):
            return True
        return self.sees(character) and not character.owner and not self.is_guarded(character)

    def characters(self) -> list[Character]:
        return [each for each in self.known.all(Character).values() if self.sees(each)]

    def characters_of(self, ids: Iterable[str]) -> list[Character]:
        """Those that still exist, hidden or not."""
        return [character for id in ids if (character := self.get(Character, id))]

    def own_characters(self) -> list[Character]:
        """Those that this member plays in this scene, their own before an absent player's."""
        member, cast = self.member, self.scene.cast
        owners = {member.id, *self.all(Absence)}  # asked for several times in every line
        played = [
            character
            for character in self.all(Character).values()
            if character.owner in owners
            and self.is_played_by(character, member)
            and not character.vehicle
            and (cast is None or character.id in cast)
        ]
        return sorted(played, key=lambda each: each.owner != member.id)

    def scenes(self) -> list[Scene]:
        return list(self.known.all(Scene).values())

    def names(self) -> Vocabulary[str]:
        return Vocabulary((character.name, character.id) for character in self.characters())

    def named(self, words: Words) -> Character:
        """Consume the name of a character that this member knows of."""
        return self.need(Character, words.choose(self.names(), "character"))

    def named_before_number(self, words: Words) -> Character:
        """As `named`, where a number may be left out: `Lobo 2` may be Lobo and a 2."""
        first, character = words.at, self.named(words)
        stem, _, number = character.name.rpartition(" ")
        if words.done and words.peek(-1) == number and number.isdigit() and self.names().get(stem):
            typed, refusal = (
                words.since(first),
                Refusal("words.numbered", name=character.name, stem=stem),
            )
            raise refusal.offering(typed, f"{stem}: {number}", f"{typed}:")
        return character

    def listed(self, words: Words) -> Character:
        """As `named`, where more names may follow."""
        return self.need(Character, words.choose_in_list(self.names(), "character"))

    def several(self, words: Words) -> list[Character]:
        """Consume `A, B y C`."""
        found = [self.listed(words)]
        while words.take(AND):
            found.append(self.listed(words))
        for character in found:
            if found.count(character) > 1:
                raise Refusal("name.repeated", name=character.name)
        return found

    def who(self, character: Character) -> Who:
        portrait = self.get(Portrait, character.id)
        return Who(
            character.id,
            character.name,
            portrait.picture if portrait else None,
            self.is_guarded(character),
            self.is_hidden(character),
        )


def acting(character: Character | Who, command: str) -> str:
    """The line that gives a command as that character, for a button."""
    return f"/as {quoted(character.name)}: {command}"
